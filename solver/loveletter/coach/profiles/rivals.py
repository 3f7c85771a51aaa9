"""What the real games that a person has followed tell of each rival, by name."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from loveletter.coach.following.history import stand_ins
from loveletter.coach.profiles.findings import Findings, Gathered
from loveletter.coach.profiles.folders import Profile
from loveletter.coach.profiles.games import AGAINST_BOTS, SavedGame, SavedGames
from loveletter.coach.wording import counted, the
from loveletter.engines.sampled import CLEAR_TYPE, SampledSolution, counting_odds, stand_in
from loveletter.engines.solutions import Solutions
from loveletter.rules import Card, Game, IncompleteError, Play, Seat, Turn, View
from loveletter.rules.board import Board
from loveletter.rules.facts import Discarded, Drew, Exchanged, Saw, Swapped
from loveletter.rules.game import DEFAULT_NAMES
from loveletter.rules.moves import cards_named, plays_of

# --- A rival's type under `people`, learnt from rounds of any game and carried to another table.

_MEMORY = 0.98  # of what one round shows, how much still counts a round later


def lessons_from(view: View, solutions: Solutions) -> list[dict[str, float]]:
    """By seat and type: the logarithm of how far a round moves its chance."""
    solution = solutions.for_game(view.game)
    sampler = (
        solution if isinstance(solution, SampledSolution) else stand_in(solution.game)
    ).sampler
    kinds = [kind.name for kind in sampler.models["people"].types]
    lessons = np.broadcast_to(sampler.lesson(view), (view.game.players, len(kinds)))
    return [dict(zip(kinds, lesson, strict=True)) for lesson in lessons.tolist()]


def types_after(lessons: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The chance of each type, from one rival's lessons, oldest first."""
    model = stand_in(Game()).sampler.models["people"]
    kinds, evidence = [kind.name for kind in model.types], np.zeros(len(model.types))
    for lesson in lessons:
        evidence = _MEMORY * evidence + [lesson.get(kind, 0.0) for kind in kinds]
    chances = model.prior * np.exp(evidence - evidence.max())
    return dict(zip(kinds, (chances / chances.sum()).tolist(), strict=True))


# --- A rival's choices set against chance, as far as one player at the table could see them.

FALSE_ALARMS = 0.01
"""The most often that a rival who chooses by chance is given any tell."""


class Trial(NamedTuple):
    habit: str
    """It follows the rival's name."""
    happened: bool
    chance: float


class Habit(NamedTuple):
    habit: str
    times: int
    chances: int
    expected: float
    """The times that chance alone would give."""

    @property
    def text(self) -> str:
        return (
            f"{self.habit}: {self.times} of {counted(self.chances, 'time')}, where chance would "
            f"give {self.expected:.0f}"
        )


def trials_in(view: View, decisions: Iterable[View]) -> Iterator[tuple[Seat, Trial]]:
    """`view` is of a whole round, and `decisions` are the same player's views within it."""
    board = view.board_at_start
    for turn in view.turns:
        if turn.seat != view.seat:
            trials = (*_guesses(view, board, turn), *_aims(view, board, turn))
            yield from ((turn.seat, trial) for trial in trials)
        board = board.after(turn)
    for before in decisions:
        if not before.choice and len(before.turns) < len(view.turns):
            yield from _cards_kept(before, view.turns[len(before.turns)])


def tells_among(trials: Iterable[Trial]) -> list[Habit]:
    """The habits that are beyond the noise, allowing for how many were tried. Surest first."""
    groups: defaultdict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        if 1e-9 < trial.chance < 1 - 1e-9:
            groups[trial.habit].append(trial)
    tails = {habit: _chance_of_as_many(group) for habit, group in groups.items()}
    return [
        Habit(habit, sum(t.happened for t in group), len(group), sum(t.chance for t in group))
        for habit, group in sorted(groups.items(), key=lambda item: tails[item[0]])
        if tails[habit] * len(groups) < FALSE_ALARMS
    ]


def _chance_of_as_many(trials: list[Trial]) -> float:
    counts = np.ones(1)
    for trial in trials:
        counts = np.convolve(counts, [1 - trial.chance, trial.chance])
    return float(counts[sum(trial.happened for trial in trials) :].sum())


def _options(view: View, board: Board, turn: Turn) -> tuple[Play, ...]:
    return plays_of(view.game, turn.seat, turn.play.card, board.rivals, board.marked)


def _guesses(view: View, board: Board, turn: Turn) -> Iterator[Trial]:
    """Chance names any card that is not all face up."""
    game, shown = view.game, [*view.face_up, *(card for pile in board.discards for card in pile)]
    hidden = {card for card in game.cards if game.all_cards.count(card) > shown.count(card)}
    names = {p.named for p in _options(view, board, turn) if cards_named(game, p) & hidden}
    if turn.play.named in names:
        for name in sorted(names, key=str):
            habit = f"names {the(name) if isinstance(name, Card) else name} in a guess"
            yield Trial(habit, name == turn.play.named, 1 / len(names))


def _aims(view: View, board: Board, turn: Turn) -> Iterator[Trial]:
    """Chance aims at any rival who can be aimed at."""
    rivals = [
        targets[0]
        for targets in dict.fromkeys(play.targets for play in _options(view, board, turn))
        if len(targets) == 1 and targets[0] != turn.seat
    ]
    if len(turn.play.targets) != 1 or (target := turn.play.target) not in rivals:
        return
    most = max(view.tokens[seat] for seat in rivals)
    favourites = {
        "aims at you": {view.seat}.intersection(rivals),
        "aims at the next player": {min(rivals, key=lambda s: (s - turn.seat) % len(view.names))},
        "aims at whoever has most tokens": {seat for seat in rivals if view.tokens[seat] == most},
    }
    for habit, seats in favourites.items():
        yield Trial(habit, target in seats, len(seats) / len(rivals))


def _cards_kept(before: View, turn: Turn) -> Iterator[tuple[Seat, Trial]]:
    """Only cards that the viewer's own play was bound to show count, whatever they were.

    One that a guess has hit, say, would be no fair sample. Chance is the counting odds.
    """
    if turn.play.named is not None:
        return
    value = before.game.value
    for seat, card in _shown_by(turn, before.seat).items():
        if not (played := _last_played(before, seat)):
            continue
        odds = counting_odds(before)[seat]
        higher = sum(chance for each, chance in odds.items() if value[each] > value[played])
        is_higher = value[card] > value[played]
        yield seat, Trial("keeps a higher card than the one played", is_higher, higher)
        yield seat, Trial(f"keeps a higher card after playing {the(played)}", is_higher, higher)
        yield seat, Trial("keeps a card no higher than the one played", not is_higher, 1 - higher)


def _shown_by(turn: Turn, viewer: Seat) -> Mapping[Seat, Card]:
    """The rivals' cards that a turn of the viewer's showed before it moved any."""
    shown: dict[Seat, Card] = {}
    for fact in turn.facts:
        match fact:
            case Saw(_, seat, Card() as card) | Discarded(seat, Card() as card) if seat != viewer:
                shown.setdefault(seat, card)
            case Swapped(seat, other, _, Card() as got) if seat == viewer:
                shown.setdefault(other, got)
        if isinstance(fact, Swapped | Drew):
            break
    return shown


def _last_played(view: View, seat: Seat) -> Card | None:
    """The card beside which `seat` chose to keep the one that they still hold."""
    for turn in reversed(view.turns):
        for fact in turn.facts:
            if isinstance(fact, Drew | Exchanged | Swapped) and fact.seat == seat:
                return None
            if isinstance(fact, Swapped) and fact.other == seat:
                return None
        if turn.seat == seat:
            return turn.play.card
    return None


# --- What the real games that a person has followed tell of each rival, by name.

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
    tells: list[Habit]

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
