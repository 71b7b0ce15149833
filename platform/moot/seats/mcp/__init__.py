"""`moot mcp`: a seat offered as tools, over the Model Context Protocol."""
