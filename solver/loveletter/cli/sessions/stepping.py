"""Stepping through a review, with other moves tried and side lines played from any decision."""

import secrets

from rich.text import Text

from loveletter.cli.sessions.choosing import move_prompt, read_move
from loveletter.cli.sessions.dialogue import ask, dialogue, forgiving, say
from loveletter.cli.show.advice import advice_text, moves_text
from loveletter.cli.show.board import board, story
from loveletter.cli.show.layout import grade_text
from loveletter.coach.advice.advising import advise
from loveletter.coach.advice.verdicts import Verdict, judge
from loveletter.coach.play.bot_match import SideLine
from loveletter.coach.play.story import ending_of
from loveletter.coach.profiles.folders import Profile
from loveletter.coach.review.reviewing import Review
from loveletter.engines.solutions import Solutions
from loveletter.errors import LoveLetterError
from loveletter.rules import Move

_HELP = """\
  Enter, back    the next decision, or the one before; or type a decision's number
  error          the next error
  try MOVE       grade another move here: a card, then any target and guess
  whatif         play on from here against the advisor, and come back
  drill          make this your next drill
  quit"""
_SIDE_LINE = (
    "Side line: your game is not changed. The hidden cards are dealt afresh to fit what you had "
    "seen, and the advisor plays your rivals. Type a move, hint or back."
)


class Stepper:
    def __init__(self, found: Review, solutions: Solutions, search: bool, owner: Profile) -> None:
        self._decisions, self._place = found.decisions, 0
        self._solutions, self._search, self._owner = solutions, search, owner

    def run(self) -> None:
        say(_HELP)
        with dialogue():
            while self._place < len(self._decisions):
                self._show()
                while (place := self._next_place()) is None:
                    pass
                self._place = place
            say("That was the last decision.")

    @property
    def _verdict(self) -> Verdict:
        return self._decisions[self._place].verdict

    def _show(self) -> None:
        decision, view = self._decisions[self._place], self._verdict.view
        title = f"Decision {self._place + 1} of {len(self._decisions)}: {decision.player}"
        say("", f"{title}, {decision.place}", style="bold underline")
        say(*story(view), "", *board(view), "")
        _tell(self._verdict)
        say("", moves_text(view, self._verdict.advice, also=self._verdict.played))

    def _next_place(self) -> int | None:
        """`None` if the line leaves the decision on the screen."""
        verdict, count = self._verdict, len(self._decisions)
        line = ask("Review: ")
        with forgiving():
            match line.casefold().split():
                case [] | ["next"]:
                    return self._place + 1
                case ["back"]:
                    return max(0, self._place - 1)
                case [number] if number.isdecimal():
                    if not 1 <= int(number) <= count:
                        raise LoveLetterError(f"the decisions are numbered from 1 to {count}")
                    return int(number) - 1
                case ["error"]:
                    return self._next_error()
                case ["try", _, *_]:
                    move = read_move(line.split(maxsplit=1)[1], verdict.view)
                    _tell(self._judge(move))
                case ["whatif"] | ["what", "if"]:
                    self._play_side_line()
                    say("Back in the real game.", style="bold")
                    return self._place
                case ["drill"]:
                    view, rivals = verdict.view, verdict.advice.rivals
                    self._owner.change_drills(lambda old: old.with_drill(view, rivals))
                    say("It is your next drill: loveletter drill --mine")
                case _:
                    say(_HELP)
        return None

    def _judge(self, move: Move) -> Verdict:
        view, rivals = self._verdict.view, self._verdict.advice.rivals
        return judge(view, move, solutions=self._solutions, rivals=rivals, search=self._search)

    def _next_error(self) -> int:
        errors = [n for n, each in enumerate(self._decisions) if each.verdict.grade.is_error]
        if not errors:
            raise LoveLetterError("no move was an error")
        return next((place for place in errors if place > self._place), errors[0])

    def _play_side_line(self) -> None:
        line = SideLine.open(self._verdict.view, secrets.randbits(62))
        say("", _SIDE_LINE, style="bold")
        while not (view := line.view).is_over:
            text = ask(f"[side line] {move_prompt(view)}")
            with forgiving():
                if text.casefold() == "back":
                    return
                if text.casefold() == "hint":
                    hint = advise(
                        view, solutions=self._solutions, seed=line.seed, search=self._search
                    )
                    say(*advice_text(view, hint))
                elif text:
                    line = line.play(read_move(text, view), self._solutions)
                    say(*story(line.view)[len(story(view)) :], "")
                    say(*[ending_of(line.view)] if line.view.is_over else board(line.view))


def _tell(verdict: Verdict) -> None:
    say(Text.assemble(f"{verdict.played.text}: ", grade_text(verdict), "."))
    say(verdict.explanation.text)
