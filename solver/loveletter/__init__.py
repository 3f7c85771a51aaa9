"""A solver and coach for the card game Love Letter."""
