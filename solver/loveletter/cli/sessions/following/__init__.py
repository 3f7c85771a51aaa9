"""Following a real game on the terminal."""

from loveletter.cli.sessions.following.adviser import Adviser
from loveletter.cli.sessions.following.follower import Follower

__all__ = ["Adviser", "Follower"]
