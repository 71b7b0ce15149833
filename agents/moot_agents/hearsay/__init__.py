"""What an agent takes on others' word, how far it trusts each, and what it keeps of both."""
