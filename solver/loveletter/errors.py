"""The base of every error that a user can cause and mend."""


class LoveLetterError(Exception):
    """Bad input or a missing resource. The message names the cause and is fit to show."""
