"""Playing against bots, and following a real game."""
