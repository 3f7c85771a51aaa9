"""A strategy as the bytes of a table, and back."""
