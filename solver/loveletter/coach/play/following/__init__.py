"""Following a real game, by taps or by typing, with every slip put right in the same way."""

from loveletter.coach.play.following.game import Following
from loveletter.coach.play.following.steps import viewer_of
from loveletter.coach.play.following.telling import Ahead

__all__ = ["Ahead", "Following", "viewer_of"]
