"""What each move is worth, over the deals that fit a view."""
