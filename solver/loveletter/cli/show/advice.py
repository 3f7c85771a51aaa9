"""Advice as text and as JSON."""

from collections.abc import Callable, Iterator
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from loveletter.cli.show.layout import grid, with_error
from loveletter.coach.advice.advising import MIXED_IN, Advice, AdvisedMove, warnings_of
from loveletter.coach.advice.explanations import explain
from loveletter.coach.wording import assuming, percent
from loveletter.engines.sampled import counting_odds
from loveletter.rules import Play, View

_MOVES_SHOWN = 8
_RIVALS_ABREAST = 4
_LEGENDS = {
    "Out": "Out is the chance of being knocked out before your next turn.",
    "Extra": "Extra is the tokens that cards will earn, for you and for your rivals.",
}


def advice_json(view: View, advice: Advice) -> dict[str, Any]:
    explanation = explain(view, advice)
    return vars(advice) | {
        "recommended": _move_json(advice.recommended),
        "moves": [*map(_move_json, advice.moves)],
        "toss_up": advice.toss_up,
        "kinds": [{"text": it.text, "probability": it.probability} for it in explanation.kinds],
        "explanation": explanation.text,
    }


def advice_text(view: View, advice: Advice, *, whole: bool = False) -> Iterator[RenderableType]:
    """Unless `whole`, the worst of many moves are left out."""
    best, explanation = advice.recommended, explain(view, advice)
    verb = "Play " if isinstance(best.move, Play) else "Now "
    drawn = "" if best.probability > 0.995 else ", drawn from the mix below"
    yield Text.assemble(verb, (best.text, "bold"), drawn)
    table = moves_text(view, advice, whole=whole, also=explanation.moves[-1])
    yield from (explanation.text, "", table)
    yield from odds_text(view, advice)
    yield from ("", assuming(advice.rivals) + _basis(advice))
    yield from warnings_of(advice)


def odds_text(view: View, advice: Advice | None) -> Iterator[RenderableType]:
    """What the rivals hold. With no decision to advise on, it is by counting alone."""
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


def _basis(advice: Advice) -> str:
    if advice.certified:
        return " The certificate covers the move."
    return " The move comes from search." if advice.searched else " The move is the table's."


def moves_text(
    view: View, advice: Advice, *, whole: bool = False, also: AdvisedMove | None = None
) -> RenderableType:
    """Best first. The advised move, the mix's main ones and `also` are never left out."""
    ranked = sorted(advice.moves, key=lambda move: -move.value_pp)
    is_short = whole or len(ranked) <= _MOVES_SHOWN + 1
    moves = [
        move
        for place, move in enumerate(ranked)
        if is_short
        or place < _MOVES_SHOWN
        or move in (advice.recommended, also)
        or move.probability >= MIXED_IN
    ]
    columns = _columns(advice, moves)
    rows = [(move.text, *(cell(move) for cell in columns.values())) for move in moves]
    if left_out := [move for move in ranked if move not in moves]:
        share = sum(move.probability for move in left_out)
        rows.append((f"and {len(left_out)} more", percent(share) if share else ""))
    legend = [advice.ranking, f"A loss is against the mix's {advice.value_pp:z.1f}."]
    legend += [_LEGENDS[heading] for heading in columns if heading in _LEGENDS]
    return Group(grid(("Move", *columns), rows), Text(" ".join(legend), "dim"))


def _columns(advice: Advice, moves: list[AdvisedMove]) -> dict[str, Callable[[AdvisedMove], str]]:
    """By heading. Only those that tell something are there."""
    columns: dict[str, Callable[[AdvisedMove], str]] = {
        "Mix": lambda move: percent(move.probability) if move.probability else ""
    }
    if any(move.out_soon for move in moves):
        columns["Out"] = lambda move: percent(move.out_soon or 0)
    if advice.ranked_by == "round":
        columns["Win, %"] = _value
    else:
        columns["Win"] = lambda move: f"{move.win:.1%}"
        if any(move.card_tokens or move.rivals_card_tokens for move in moves):
            columns["Extra"] = lambda move: (
                f"{move.card_tokens:z.2f}/{move.rivals_card_tokens:z.2f}"
            )
        if advice.ranked_by == "match":
            columns["Match"] = lambda move: f"{move.match_win:.1%}"
        columns["Value, pp"] = _value
    return columns | {"Loss": lambda move: f"{move.loss_pp:.1f}"}


def _value(move: AdvisedMove) -> str:
    return with_error(f"{move.value_pp:z.1f}", move.standard_error_pp or None)


def _move_json(move: AdvisedMove) -> dict[str, Any]:
    return {name: it for name, it in vars(move).items() if name != "move" and it is not None}
