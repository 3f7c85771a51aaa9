"""What plays the game: the protocols of a bot, our own bots, and tables as policies."""
