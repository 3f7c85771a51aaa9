"""What the real games that a person has followed tell of each rival, by name."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from loveletter.coach.play.following import stand_ins
from loveletter.coach.profiles.findings import Findings, Gathered
from loveletter.coach.profiles.folders import Profile
from loveletter.coach.profiles.games import AGAINST_BOTS, SavedGame, SavedGames
from loveletter.coach.profiles.tells import Tell, Trial, tells_among, trials_in
from loveletter.policies.reputations import lessons_from, types_after
from loveletter.policies.sampler import CLEAR_TYPE
from loveletter.policies.solutions import Solutions
from loveletter.rules import IncompleteError, View
from loveletter.rules.game import DEFAULT_NAMES

_LEAST_ROUNDS = 3
_FROM_THE_ADVISOR = re.compile(r"edition: .*\nplayers: (.*)\nme: ")


class Sighting(NamedTuple):
    """One rival in one round."""

    name: str
    lesson: dict[str, float]
    """By type, the logarithm of how far the round moves its chance."""
    trials: list[Trial]


class Rival(NamedTuple):
    name: str
    rounds: int
    types: dict[str, float]
    """The chance of each of the types of `people`."""
    tells: list[Tell]

    @property
    def summary(self) -> str:
        kind = max(self.types, key=self.types.__getitem__)
        if self.types[kind] >= CLEAR_TYPE and self.rounds >= _LEAST_ROUNDS:
            return f"{self.name} plays most like {kind}"
        return f"It is not yet clear how {self.name} plays"


def sightings_of(
    profile: Profile, solutions: Solutions, seconds: float = math.inf, but: str | None = None
) -> Gathered[list[Sighting]]:
    """Bots and rivals who were not named are left out, and so is the game named `but`."""
    games = (game for game in SavedGames(profile).all() if not game.is_match and game.name != but)
    found = _SIGHTINGS.gather(games, solutions, seconds)
    rounds = [(game, [s for s in seen if _is_named(s.name, game)]) for game, seen in found.rounds]
    return found._replace(rounds=rounds)


def _is_named(name: str, game: SavedGame) -> bool:
    """The stand-ins of release 0.1's Advisor were Ann, Bo and so on, in that order."""
    if name in (*stand_ins(2), *stand_ins()):
        return False
    header = _FROM_THE_ADVISOR.match(game.text)
    seats = zip(header[1].split(", ")[1:], DEFAULT_NAMES, strict=False) if header else ()
    return (name, name) not in seats or bool(game.steps)


def rivals_in(sightings: Gathered[list[Sighting]]) -> list[Rival]:
    """One name, in any letter case, is one person. Those seen most come first."""
    by_name: defaultdict[str, list[Sighting]] = defaultdict(list)
    for _, round in sightings.rounds:
        for sighting in round:
            by_name[sighting.name.casefold()].append(sighting)
    return [
        Rival(
            seen[-1].name,
            len(seen),
            types_after([each.lesson for each in seen]),
            tells_among(trial for each in seen for trial in each.trials),
        )
        for seen in sorted(by_name.values(), key=len, reverse=True)
    ]


def _watch_round(game: SavedGame, index: int, solutions: Solutions) -> list[Sighting]:
    if game.text.startswith(AGAINST_BOTS):
        return []
    try:
        view = game.record.rounds[index].view(game.seat)
    except IncompleteError:
        return []
    trials = [*trials_in(view, _decisions(game, index))]
    lessons = lessons_from(view, solutions)
    return [
        Sighting(view.names[seat], lessons[seat], [t for owner, t in trials if owner == seat])
        for seat in sorted({turn.seat for turn in view.turns} - {view.seat})
    ]


def _decisions(game: SavedGame, index: int) -> Iterator[View]:
    for each in game.record.decisions:
        if (each.round_index, each.seat) == (index, game.seat) and each.view:
            yield each.view


def _read_round(sightings: list[Any]) -> list[Sighting]:
    return [Sighting(name, lesson, [Trial(*t) for t in ts]) for name, lesson, ts in sightings]


_SIGHTINGS = Findings("rivals", _watch_round, _read_round)
