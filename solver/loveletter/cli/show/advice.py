"""Advice as text and as JSON."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType
from rich.text import Text

from loveletter.cli.show.layout import grid, with_error
from loveletter.coach.advice.advising import warnings_of
from loveletter.coach.wording import assuming, percent
from loveletter.rules import Play, View

if TYPE_CHECKING:
    from loveletter.coach.advice.advising import Advice, AdvisedMove

_MOVES_SHOWN = 8
_RIVALS_ABREAST = 4


def advice_json(view: View, advice: "Advice") -> dict[str, Any]:
    from loveletter.coach.advice.explanations import explain

    return vars(advice) | {
        "recommended": _move_json(advice.recommended),
        "moves": [*map(_move_json, advice.moves)],
        "explanation": explain(view, advice).text,
    }


def advice_text(view: View, advice: "Advice", *, whole: bool = False) -> Iterator[RenderableType]:
    """Unless `whole`, the worst of many moves are left out."""
    from loveletter.coach.advice.explanations import explain

    best = advice.recommended
    verb = "Play " if isinstance(best.move, Play) else "Now "
    drawn = "" if best.probability > 0.995 else ", drawn from the mix below"
    yield Text.assemble(verb, (best.text, "bold"), drawn)
    yield from (explain(view, advice).text, "", moves_text(view, advice, whole=whole))
    yield from odds_text(view, advice)
    yield from ("", assuming(advice.rivals) + _basis(advice))
    yield from warnings_of(advice)


def odds_text(view: View, advice: "Advice | None") -> Iterator[RenderableType]:
    """What the rivals hold. With no decision to advise on, it is by counting alone."""
    from loveletter.engines.sampled import counting_odds

    if advice:
        heading = "Belief (by counting)"
        cells = {
            name: {
                card: f"{percent(chance)} ({percent(advice.counting_odds[name][card]):>3})"
                for card, chance in belief.items()
            }
            for name, belief in advice.beliefs.items()
        }
    else:
        heading = "By counting"
        cells = {
            view.names[seat]: {card: percent(chance) for card, chance in odds.items()}
            for seat, odds in counting_odds(view).items()
        }
    for first in range(0, len(cells), _RIVALS_ABREAST):
        names = [*cells][first : first + _RIVALS_ABREAST]
        rows = [(card, *(cells[name].get(card, "") for name in names)) for card in view.game.cards]
        yield from ("", grid((heading, *names), [row for row in rows if any(row[1:])]))


def _basis(advice: "Advice") -> str:
    if advice.certified:
        return " The certificate covers the move."
    return " The move comes from search." if advice.searched else " The move is the table's."


def moves_text(
    view: View, advice: "Advice", *, whole: bool = False, also: "AdvisedMove | None" = None
) -> RenderableType:
    from loveletter.engines.sampled import score_matters

    kept, match = (advice.recommended, also), ["Match"] * score_matters(view)
    moves = [
        move
        for place, move in enumerate(advice.moves)
        if whole or place < _MOVES_SHOWN or move in kept or len(advice.moves) == _MOVES_SHOWN + 1
    ]
    rows = [
        (
            move.text,
            percent(move.probability) if move.probability else "",
            f"{move.win:.1%}",
            *(f"{move.match_win:.1%}" for _ in match),
            with_error(f"{move.loss_pp:.1f}", move.standard_error_pp or None),
        )
        for move in moves
    ]
    if left_out := len(advice.moves) - len(moves):
        rows.append((f"and {left_out} more",))
    return grid(("Move", "Played", "Win", *match, "Loss, pp"), rows)


def _move_json(move: "AdvisedMove") -> dict[str, Any]:
    fields = (*move._asdict().items(), ("match_win", move.match_win))
    return {name: value for name, value in fields if name != "move" and value is not None}
