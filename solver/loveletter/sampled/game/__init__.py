"""The simulator: a round's state, its moves, and what each player knows."""
