"""Tables, and how they are read from spreadsheets and rows."""
