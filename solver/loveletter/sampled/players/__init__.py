"""The bots and the network, each a way to choose a move."""
