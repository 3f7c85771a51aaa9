"""A decision's range, as text and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from loveletter.cli.show.layout import grid
from loveletter.coach.ranges import HeldHand, Ranges, SeenMove
from loveletter.coach.wording import counted, percent
from loveletter.rules import Play

_MOST_LISTED, _MOVES_SHOWN = 4, 8


def ranges_json(found: Ranges) -> dict[str, Any]:
    hands = [
        each._asdict() | {"moves": [{"text": text, "probability": p} for _, text, p in each.moves]}
        for each in found.hands
    ]
    moves = [{k: v for k, v in each._asdict().items() if k != "move"} for each in found.moves]
    return vars(found) | {"hands": hands, "moves": moves}


def ranges_text(found: Ranges, *, whole: bool = False) -> Iterator[RenderableType]:
    """Unless `whole`, a hand's rarer moves are left out, as are the moves of other hands."""
    yield Text("What the others can think you hold, and how each hand is played", "bold")
    rows = (
        (
            ", ".join(it.hand) + " (yours)" * (it.hand == found.hand),
            percent(it.chance),
            _mix(it, whole),
        )
        for it in found.hands
    )
    yield grid(("Hand", "Chance", "Play"), rows, words="Play")
    yield Text("\nWhat a careful rival believes after each move", "bold")
    made = [each for each in found.moves if each.is_legal and each.probability]
    shown = found.moves if whole else made[:_MOVES_SHOWN]
    seen = [_seen_row(each, whole) for each in shown]
    yield grid(("Move", "Of all hands", "The card you keep"), seen, words="The card you keep")
    if left := sum(each.is_legal and each not in shown for each in found.moves):
        yield f"--all has {counted(left, 'more move')} of yours, made seldom or never."
    if not all(each.probability for each in shown):
        yield "A move that is never made tells only that you were able to make it."
    yield from ("", *found.notes)


def _mix(hand: HeldHand, whole: bool) -> str:
    """In short, the ways to play one card are counted together."""
    shares: defaultdict[str, float] = defaultdict(float)
    ways = Counter(move.card for move, *_ in hand.moves if isinstance(move, Play))
    for move, text, probability in hand.moves:
        name = move.card if isinstance(move, Play) and ways[move.card] > 1 and not whole else text
        shares[name] += probability
    return _likeliest(shares.items(), whole, "; ")


def _seen_row(move: SeenMove, whole: bool) -> tuple[str, ...]:
    often = percent(move.probability) if move.probability else "never"
    return move.text, often, _likeliest(move.belief.items(), whole, ", ")


def _likeliest(chances: Iterable[tuple[str, float]], whole: bool, between: str) -> str:
    ranked = sorted(chances, key=lambda item: -item[1])
    if not whole and len(ranked) > _MOST_LISTED + 1:
        ranked[_MOST_LISTED:] = [("others", sum(chance for _, chance in ranked[_MOST_LISTED:]))]
    return between.join(f"{name} {percent(chance)}" for name, chance in ranked)
