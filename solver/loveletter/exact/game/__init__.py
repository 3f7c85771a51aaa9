"""A two-player game as public positions, and the moves between them."""
