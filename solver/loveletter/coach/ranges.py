"""A decision's range: the hands that the others can think the player holds, and how each is played.

found = ranges(view)
found.hands[0]              # a hand, its chance and its mix
found.moves[0].belief       # the card that the player kept, to a rival who sees that move
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import permutations
from typing import NamedTuple, TypeAlias, TypeVar

from loveletter._cancelling import check_cancelled
from loveletter.coach.advice.themes import exposure
from loveletter.engines.analysis import Engine, Solution, require_decision
from loveletter.engines.sampled import (
    Holding,
    SampledSolution,
    in_public,
    sampled_holdings,
    stand_in,
)
from loveletter.engines.solutions import Solutions, default_solutions
from loveletter.rules import Card, Move, Play, Return, Round, View
from loveletter.rules.moves import busting, without
from loveletter.rules.turn import Turn
from loveletter.rules.wording import listed

Hand: TypeAlias = tuple[Card, ...]
_Key = TypeVar("_Key")

# A move that the table never makes is given this chance, so that a history with one still has a
# range. Hands that need more such moves than others do fall under the second figure.
_SLIP, _NEGLIGIBLE = 1e-15, 1e-9
_UNDER_THE_DECK = "put cards under the deck"


class MixedMove(NamedTuple):
    move: Move
    text: str
    probability: float


class HeldHand(NamedTuple):
    hand: Hand
    """Lowest first."""
    chance: float
    moves: tuple[MixedMove, ...]
    """The table's mix, the likeliest first."""


class SeenMove(NamedTuple):
    """A move as the others see it. They do not see which cards a Chancellor returns."""

    move: Move | None
    text: str
    probability: float
    """Over the whole range. At 0, `belief` is of the hands that could make the move."""
    belief: Mapping[Card, float]
    """The card that the player has left, before the move takes effect. Lowest first."""
    is_legal: bool
    """With the hand that the player really holds."""


@dataclass(frozen=True)
class Ranges:
    hand: Hand
    """The one that the player really holds. It is among `hands` even if its chance is 0."""
    hands: tuple[HeldHand, ...]
    """Lowest first."""
    moves: tuple[SeenMove, ...]
    """Those that the player can make, and those of other hands. The likeliest come first."""
    engine: Engine
    """With `exact`, nothing is sampled and the mixes are those of a certified table."""
    standard_error: float | None
    """The greatest among the hands' chances, where they are sampled."""
    notes: tuple[str, ...]
    """What the figures assume, as sentences."""


def ranges(view: View, *, solutions: Solutions | None = None) -> Ranges:
    """For rivals who know the table and take everyone to follow it. A view always gets the same."""
    require_decision(view)
    solution = (solutions or default_solutions()).for_game(view.game)
    is_exact = _is_exact(view, solution)
    if is_exact:
        holdings = _listed(view, solution)
    elif view.turns or view.snapshot:
        network = solution if isinstance(solution, SampledSolution) else stand_in(view.game)
        holdings = sampled_holdings(view, network.table.weights)
    else:
        holdings = _counted(view)
    holdings.setdefault(view.hand, Holding(0.0, 0.0, [view]))
    hands = tuple(
        HeldHand(hand, holdings[hand].chance, _mean_mix(solution, holdings[hand].views))
        for hand in sorted(holdings, key=lambda hand: [view.game.index[card] for card in hand])
    )
    error = max(each.standard_error for each in holdings.values()) or None
    notes = tuple(_notes(view, is_exact, error, holdings[view.hand].chance))
    engine: Engine = "exact" if is_exact else "sampled"
    return Ranges(view.hand, hands, _seen_moves(view, hands), engine, error, notes)


def _is_exact(view: View, solution: Solution) -> bool:
    """An exact game's tables do not cover a snapshot, a forgotten guess or some scores."""
    return (
        not (isinstance(solution, SampledSolution) or view.snapshot)
        and solution.analyse(view, search=False).certified
    )


def _notes(view: View, is_exact: bool, error: float | None, own_chance: float) -> Iterator[str]:
    if is_exact:
        yield "These figures are exact, for a rival who takes you to play as the solver does."
    else:
        yield (
            "These are the solver's own stored mixes, which have no guarantee here. "
            "The advice thinks ahead from them, so it can differ."
        )
    if error:
        yield (
            f"The chances are sampled, with standard errors of at most {100 * error:.1f} points. "
            "Each mix is a mean over what you might have seen in private."
        )
    if len(view.board.survivors) > 2 and (seen := exposure(view)) and not seen.was_named:
        names = listed((view.names[seat] for seat in seen.rivals), "and")
        yield f"This is what the whole table can tell. Your {seen.card} is known to {names}."
    if not own_chance:
        yield "The solver would hardly have played this way with your hand, so it is not expected."


# --- The hands, where they can be counted.


def _counted(view: View) -> dict[Hand, Holding]:
    """Before anyone has moved."""
    game, cards = view.game, without(view.game.all_cards, *view.face_up)
    ways = Counter(game.sorted(hand) for hand in permutations(cards, 2) if not busting(game, hand))
    return {
        hand: Holding(count / ways.total(), 0.0, [replace(view, dealt=hand[0], drawn=hand[1])])
        for hand, count in ways.items()
    }


_Rounds: TypeAlias = list[tuple[Round, float]]


def _listed(view: View, solution: Solution) -> dict[Hand, Holding]:
    """Plays the public moves in every deal, weighing each by the chance that the table makes them.

    An exact table looks only at what is public and at the hand, so equal hands are kept as one.
    """
    game = view.game
    round = Round.undealt(game, names=view.names, starter=view.starter, tokens=view.tokens)
    for card in view.face_up:
        round = round.deal(card)
    rounds = _merged(_dealt(round, 1.0))
    for number, turn in enumerate(in_public(view).turns):
        check_cancelled()
        rounds = _merged(_after(rounds, number, turn, solution))
    by_hand: defaultdict[Hand, _Rounds] = defaultdict(list)
    for round, weight in rounds:
        if len(round.turns) == len(view.turns):
            by_hand[game.sorted(round.hands[view.seat])].append((round, weight))
    chances = _shares({hand: sum(weight for _, weight in ways) for hand, ways in by_hand.items()})
    return {
        hand: Holding(chance, 0.0, [by_hand[hand][0][0].view(view.seat)])
        for hand, chance in chances.items()
        if chance > _NEGLIGIBLE
    }


def _after(
    rounds: _Rounds, number: int, turn: Turn, solution: Solution
) -> Iterator[tuple[Round, float]]:
    mixes: dict[Hand, Mapping[Move, float]] = {}
    for round, weight in rounds:
        if len(round.turns) == number and turn.play in round.legal_moves:
            if (hand := round.hands[turn.seat]) not in mixes:
                mixes[hand] = solution.choose(round.view(turn.seat))
            played = round.apply(turn.play)
            if played.turns[number].seen_by(round.game, 0).seen_by(round.game, 1) == turn:
                yield from _dealt(played, weight * mixes[hand].get(turn.play, _SLIP))


def _dealt(round: Round, weight: float) -> Iterator[tuple[Round, float]]:
    if not round.awaits_card:
        yield round, weight
        return
    total = sum(round.chances.values())
    for card, copies in round.chances.items():
        yield from _dealt(round.deal(card), weight * copies / total)


def _merged(rounds: Iterable[tuple[Round, float]]) -> _Rounds:
    found: dict[tuple[Hand, ...], tuple[Round, float]] = {}
    for round, weight in rounds:
        first, so_far = found.get(hands := tuple(map(round.game.sorted, round.hands)), (round, 0.0))
        found[hands] = first, so_far + weight
    total = sum(weight for _, weight in found.values())
    return [(round, weight / total) for round, weight in found.values()]


# --- The moves.


def _mean_mix(solution: Solution, views: list[View]) -> tuple[MixedMove, ...]:
    check_cancelled()
    mix: defaultdict[Move, float] = defaultdict(float)
    for view, count in Counter(views).items():
        for move, share in solution.choose(view).items():
            mix[move] += share * count / len(views)
    moves = (MixedMove(move, move.text(views[0].names), share) for move, share in mix.items())
    return tuple(sorted(moves, key=lambda each: -each.probability))


def _seen_moves(view: View, hands: tuple[HeldHand, ...]) -> tuple[SeenMove, ...]:
    made = defaultdict[Move | None, defaultdict[Card, float]](lambda: defaultdict(float))
    possible = made.copy()
    for hand, chance, mix in hands:
        for move in view.board.moves(view.seat, hand, view.choice):
            possible[_as_seen(move)][_left(hand, move)] += chance or _SLIP
        for move, _, share in mix if chance else ():
            made[_as_seen(move)][_left(hand, move)] += chance * share
    own = dict.fromkeys(map(_as_seen, view.legal_moves))
    moves = []
    for seen in own | made:
        belief = _shares(made[seen] or possible[seen])
        text = seen.text(view.names) if seen else _UNDER_THE_DECK
        in_order = {card: belief[card] for card in view.game.sorted(belief)}
        moves.append(SeenMove(seen, text, sum(made[seen].values()), in_order, seen in own))
    return tuple(sorted(moves, key=lambda each: -each.probability))


def _as_seen(move: Move) -> Move | None:
    return None if isinstance(move, Return) else move


def _left(hand: Hand, move: Move) -> Card:
    if isinstance(move, Play):
        return without(hand, move.card)[0]
    return without(hand, *move.cards)[0] if isinstance(move, Return) else hand[0]


def _shares(weights: Mapping[_Key, float]) -> dict[_Key, float]:
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}
