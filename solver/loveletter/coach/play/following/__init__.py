"""Following a real game, by taps or by typing, with every slip put right in the same way."""

from loveletter.coach.play.following.game import Following, stand_ins
from loveletter.coach.play.following.steps import viewer_of

__all__ = ["Following", "stand_ins", "viewer_of"]
