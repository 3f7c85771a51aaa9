"""Following a real game, by taps or by typing, with every slip put right in the same way."""
