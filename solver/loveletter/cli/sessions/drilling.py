"""Drills on the terminal, and the progress made in them."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from loveletter.cli.sessions.choosing import example_move, move_prompt, read_move
from loveletter.cli.sessions.dialogue import ask, dialogue, forgiving, say
from loveletter.cli.show.advice import moves_text
from loveletter.cli.show.board import board, rules_text, story
from loveletter.cli.show.layout import grade_text, grid
from loveletter.coach.advice.verdicts import Verdict
from loveletter.coach.drills import DrillProgress, Tally
from loveletter.coach.profiles.folders import Profile
from loveletter.coach.wording import assuming, counted
from loveletter.rules import Move, View
from loveletter.rules.wording import YOU

_HELP = "Type a move, like `{}`; or rules, skip or quit."


def run_drills(
    fresh: Iterator[tuple[View, str | None]],
    may_return: Callable[[View], bool],
    count: int,
    judge: Callable[[View, Move, str | None], Verdict],
    profile: Profile,
) -> None:
    """A missed drill that is due comes before a `fresh` one, if it `may_return`.

    Each comes with the rivals to assume, if it has any of its own.
    """
    tally, skipped = Tally(), list[View]()
    with dialogue():
        for number in range(1, count + 1):
            progress = profile.drills()
            due = [view for view in progress.due if may_return(view) and view not in skipped]
            if not (drill := (due[0], progress.rivals_for(due[0])) if due else next(fresh, None)):
                break
            view, rivals = drill
            if number == 1:
                say(_HELP.format(example_move(view)))
            again = ", which you missed before" if due else ""
            role = "" if view.name == YOU else f": you are {view.name}"
            say("", f"Drill {number}{again}{role}", style="bold underline")
            say(*story(view), "", *board(view))
            if not (move := _answer(view)):
                skipped.append(view)
                continue
            verdict = judge(view, move, rivals)
            profile.change_drills(functools.partial(DrillProgress.after, verdict=verdict))
            tally = tally.after(verdict)
            say(Text.assemble(grade_text(verdict), ". ", verdict.explanation.text), "")
            say(
                moves_text(view, verdict.advice, also=verdict.played),
                assuming(verdict.advice.rivals),
            )
            if number < count:
                ask("Enter for the next: ")
    if tally.answered:
        say(
            "",
            f"{counted(tally.answered, 'answer')}, {counted(tally.errors, 'error')}, and "
            f"{tally.mean_loss_pp:.1f} pp lost on average. {_waiting(profile.drills())}",
        )


def progress_text(progress: DrillProgress) -> Iterator[RenderableType]:
    """The weakest theme comes first."""
    themes = sorted(progress.tallies.items(), key=lambda item: -item[1].mean_loss_pp)
    rows = (
        (name, f"{tally.answered:,}", f"{tally.errors:,}", f"{tally.mean_loss_pp:.1f}")
        for name, tally in (*themes, ("all", progress.total))
    )
    yield from (grid(("Theme", "Answered", "Errors", "Mean loss, pp"), rows), _waiting(progress))


def progress_json(progress: DrillProgress) -> dict[str, Any]:
    themes = {theme: tally._asdict() for theme, tally in progress.tallies.items()}
    return {"total": progress.total._asdict(), "themes": themes, "missed": len(progress.missed)}


def _waiting(progress: DrillProgress) -> str:
    if not progress.missed:
        return "No missed drill is waiting."
    return f"{counted(len(progress.missed), 'missed drill')} will come back."


def _answer(view: View) -> Move | None:
    while True:
        match (line := ask(move_prompt(view))).casefold():
            case "skip":
                return None
            case "rules":
                say(rules_text(view.game))
            case "" | "help" | "?":
                say(_HELP.format(example_move(view)))
            case _:
                with forgiving():
                    return read_move(line, view)
