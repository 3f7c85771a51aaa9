"""The move to play, why, and what any other move loses."""
