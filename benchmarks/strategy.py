"""The measurements of the strategy guide that no book holds: whom to aim at, and the endgame."""

import math
import random
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple, TypeAlias

from loveletter.coach.advice.themes import exposure
from loveletter.engines.solutions import default_solutions
from loveletter.evaluation.rounds import deals, self_play
from loveletter.rules import Game, Play, Round, Seat, View, steps
from loveletter.rules.moves import without

Trials: TypeAlias = list[list[tuple[float, float]]]
"""By round: what happened each time, and what chance alone would give."""

_EFFORT = 0.3


class Rate(NamedTuple):
    value: float
    standard_error: float
    by_chance: float


def rate(trials: Trials) -> Rate:
    """A mean over all trials. Those of one round hang together, so its error is from the rounds."""
    every = [trial for round in trials for trial in round]
    mean, chance = map(statistics.fmean, zip(*every, strict=True))
    spread = math.hypot(*(sum(happened - mean for happened, _ in round) for round in trials))
    return Rate(mean, spread / len(every), chance)


def habits_of(game: Game, rounds: int) -> dict[str, Rate]:
    """What the table does when it plays every seat, by the names in `_trials_in`."""
    table, rng = default_solutions().for_game(game), random.Random(0)
    found: defaultdict[str, Trials] = defaultdict(lambda: [[] for _ in range(rounds)])
    for number, dealt in enumerate(deals(game, rounds, rng)):
        for name, happened, chance in _trials_in([*self_play(table, dealt, rng)]):
            found[name][number].append((happened, chance))
    return {name: rate(trials) for name, trials in found.items()}


def aiming_at_the_leader(game: Game, positions: int) -> tuple[Rate, Rate]:
    """How often the advice attacks one given rival: at no score, and when they need one token.

    Both are over the same positions, in which it attacks someone and that rival is one of several.
    """
    solution, rng = default_solutions().for_game(game), random.Random(0)
    level: Trials = []
    ahead: Trials = []
    for view in islice(_attacks(game, rng), positions):
        rivals = view.board.rivals
        leader = rng.choice(rivals)
        tokens = tuple((game.goal - 1) * (seat == leader) for seat in range(game.players))
        for trials, asked in (level, view), (ahead, replace(view, tokens=tokens)):
            moves = solution.analyse(asked, effort=_EFFORT).moves
            aims = [(_victim(asked, each.move), each.probability) for each in moves]
            if total := sum(often for seat, often in aims if seat is not None):
                share = sum(often for seat, often in aims if seat == leader) / total
                trials.append([(share, 1 / len(rivals))])
    return rate(level), rate(ahead)


def _attacks(game: Game, rng: random.Random) -> Iterator[View]:
    """One decision a round, at which the table attacks one of several rivals."""
    table = default_solutions().for_game(game)
    while True:
        played = [*self_play(table, Round.shuffled(game, rng), rng)]
        views = [view for view, move in _plays(played) if _victim(view, move) is not None]
        if views := [view for view in views if len(view.board.rivals) > 1 and view.marked is None]:
            yield rng.choice(views)


def _plays(played: Sequence[Round]) -> Iterator[tuple[View, Play]]:
    for before, after in pairwise(played):
        if before.to_move is not None and not before.choice:
            yield before.view(before.to_move), after.turns[len(before.turns)].play


def _victim(view: View, move: object) -> Seat | None:
    """The rival whom a move could put out."""
    if not isinstance(move, Play) or move.target not in view.board.rivals:
        return None
    action = view.game.action[move.card]
    is_attack = action.has(steps.PutOut) or action.has(steps.Compare)
    return move.target if is_attack else None


def _trials_in(played: Sequence[Round]) -> Iterator[tuple[str, float, float]]:
    end = played[-1]
    game, is_showdown = end.game, end.view(0).board.is_showdown
    yield "showdown", is_showdown, 0
    yield "other tokens", sum(token.card is not None for token in end.awards), 0
    if is_showdown:
        cards = {seat: hand[0] for seat, hand in enumerate(end.hands) if hand}
        yield "shown", len(cards), 0
        for seat in end.winners[:1]:
            yield "winning value", end.view(0).board.strength(seat, cards[seat])[0], 0
    for view, play in _plays(played):
        yield from _aims(view, play)
        (kept,) = without(view.hand, play.card)
        is_free = len({m.card for m in view.legal_moves if isinstance(m, Play)}) > 1
        if is_free and game.value[kept] != game.value[play.card]:
            is_last = view.deck_size < len(view.board.survivors)
            name = "higher, last turn" if is_last else "higher, earlier"
            yield name, game.value[kept] > game.value[play.card], 0.5


def _aims(view: View, play: Play) -> Iterator[tuple[str, float, float]]:
    rivals, target = view.board.rivals, _victim(view, play)
    if target is None or len(rivals) < 2 or view.marked is not None:
        return
    seen = exposure(view)
    known = [seat for seat in rivals if len(view.possible_cards(seat)) == 1]
    groups = {
        "known": known,
        "has seen yours": [seat for seat in rivals if seen and seat in seen.rivals],
        "next": [] if known else [min(rivals, key=lambda s: (s - view.seat) % view.game.players)],
        "has played": [] if known else [seat for seat in rivals if view.discards[seat]],
    }
    for name, seats in groups.items():
        if 0 < len(seats) < len(rivals):
            yield name, target in seats, len(seats) / len(rivals)
