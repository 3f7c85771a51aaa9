"""Advice through one game, with what earlier games have told of its players."""

import secrets
from collections.abc import Callable
from functools import cached_property

from loveletter.coach.advice.advising import Advice
from loveletter.coach.profiles.folders import Profile
from loveletter.coach.profiles.games import SavedGames
from loveletter.coach.profiles.rivals import Rival, rivals_in, sightings_of
from loveletter.policies.solutions import Solutions
from loveletter.rules import View

_READING_SECONDS = 3


class Adviser:
    def __init__(
        self,
        advise: Callable[..., Advice],
        seed: int | None,
        profile: Profile,
        solutions: Solutions,
    ) -> None:
        self._advise, self.games, self._solutions = advise, SavedGames(profile), solutions
        # One seed throughout, so that undoing a line and typing it again draws the same move.
        self._seed = secrets.randbits(62) if seed is None else seed
        self.game_name = self.games.new_name()

    def advice(self, view: View) -> Advice:
        reputations = {rival.name: rival.types for rival in self.known_rivals(view)}
        return self._advise(view, seed=self._seed, reputations=reputations)

    def known_rivals(self, view: View) -> list[Rival]:
        names = {name.casefold() for name in view.names if name != view.name}
        return [rival for rival in self._rivals if rival.name.casefold() in names]

    @cached_property
    def _rivals(self) -> list[Rival]:
        seen = sightings_of(
            self.games.profile, self._solutions, _READING_SECONDS, but=self.game_name
        )
        return rivals_in(seen)
