"""Reading a strategy at a real table."""
