"""A person's progress and what is known of their rivals, as text and as JSON."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType
from rich.text import Text

from loveletter.cli.show.layout import grid, with_error
from loveletter.coach.wording import counted, percent

if TYPE_CHECKING:
    from loveletter.coach.play.ladder import Rung
    from loveletter.coach.profiles.progress import Period, Standing
    from loveletter.coach.profiles.rivals import Rival


def standing_text(standing: "Standing") -> Iterator[RenderableType]:
    total, periods, leaks = standing
    if not total:
        yield "There is no move to judge yet: `loveletter play`, or follow a game with `advise`."
        return
    rows = [_row(_dates(each), each) for each in periods if len(periods) > 1]
    headings = ("Mean loss, pp", "Rounds", *(player.capitalize() for player in total.means))
    yield grid(headings, [*rows, _row("In all", total)])
    yield (
        f"Over {counted(total.decisions, 'decision')}. Lower is better, and ± is one standard "
        "error. The bots' figures are for your own positions."
    )
    yield Text("\nYour costliest leaks" if leaks else "\nNo error of yours has recurred.", "bold")
    yield from (f"{number}. {leak.text}." for number, leak in enumerate(leaks, 1))
    if leaks:
        yield "To practise one: loveletter drill --leak 1"


def standing_json(standing: "Standing") -> dict[str, Any]:
    return {
        "total": standing.total and _period_json(standing.total),
        "periods": [*map(_period_json, standing.periods)],
        "leaks": [leak._asdict() for leak in standing.leaks],
    }


def rival_text(rival: "Rival") -> Iterator[RenderableType]:
    types = sorted(rival.types.items(), key=lambda item: -item[1])
    yield Text(f"{rival.summary}, after {counted(rival.rounds, 'round')}.", "bold")
    yield "  " + ", ".join(f"{kind} {percent(chance)}" for kind, chance in types)
    yield from (f"  {rival.name} {tell.text}." for tell in rival.tells)
    if not rival.tells:
        yield "  No habit stands out from chance."


def rival_json(rival: "Rival") -> dict[str, Any]:
    return rival._asdict() | {"tells": [tell._asdict() for tell in rival.tells]}


def ladder_text(ladder: "list[Rung]", players: int) -> Iterator[RenderableType]:
    def wins(rung: "Rung") -> str:
        if rung.win is None:
            return "not measured"
        return with_error(f"{100 * rung.win:.1f}", 100 * (rung.standard_error or 0))

    rows = ((rung.bot, wins(rung), rung.description) for rung in ladder)
    yield grid(("--against", "Wins, %", "How it plays"), rows, words="How it plays")
    yield f"Wins are of rounds among beginners, where an even share is {100 / players:.1f}%."


def _row(label: str, period: "Period") -> tuple[str, ...]:
    means = (with_error(f"{loss:.1f}", error) for loss, error in period.means.values())
    return label, f"{period.rounds:,}", *means


def _dates(period: "Period") -> str:
    days = (time.strftime("%Y-%m-%d", time.localtime(at)) for at in (period.start, period.end))
    return " to ".join(dict.fromkeys(days))


def _period_json(period: "Period") -> dict[str, Any]:
    return period._asdict() | {"means": {who: m._asdict() for who, m in period.means.items()}}
