"""What plays the game: the protocols of a bot, the built-in bots, and programs in any language."""
