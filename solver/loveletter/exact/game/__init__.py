"""Two-player classic as public positions, and the moves between them."""
