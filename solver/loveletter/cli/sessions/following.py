"""Following a real game a line at a time, with advice on each of the player's turns."""

import json
import secrets
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from loveletter._files import write_atomically
from loveletter.cli.output import report_error, tell
from loveletter.cli.sessions.dialogue import ask, dialogue, is_interactive, say
from loveletter.cli.show.advice import advice_json, advice_text
from loveletter.cli.show.board import result_text
from loveletter.coach.advice.advising import Advice
from loveletter.coach.play.saved import SavedMatches
from loveletter.errors import LoveLetterError
from loveletter.records import Draft, RecordError, parse_cards
from loveletter.records.lines import bare_line
from loveletter.records.words import YOU
from loveletter.rules import Card, Move, Play, View

_HELP = """\
Type what happens, a line at a time, as in a record:
  players: me, Bo                   (edition: 2019 goes above it)
  face up: Guard, Priest, Handmaid  (with two players)
  I hold Baron
  Bo plays Guard on me naming King
  I draw Guard                      (or just: Guard)
ok makes the advised move, undo takes a line back, round starts the next round,
show prints the record, and quit ends."""


class Follower:
    def __init__(
        self,
        player: str | None,
        advise: Callable[..., Advice],
        seed: int | None,
        whole: bool,
        as_json: bool,
    ) -> None:
        self._player, self._ask = player, advise
        self._whole, self._as_json = whole, as_json
        # One seed throughout, so that undoing a line and typing it again draws the same move.
        self._seed = secrets.randbits(62) if seed is None else seed
        self._drafts = [Draft()]
        self._view: View | None = None
        self._advised: Move | None = None
        self._saved: Path | None = None

    def run(self) -> bool:
        """Says whether every line was taken."""
        is_clean = True
        if is_interactive():
            tell(_HELP)
        with dialogue():
            while True:
                line = ask("> ", aside=True)
                try:
                    self._obey(line)
                except LoveLetterError as error:
                    is_clean = False
                    report_error(error)
        if self._saved:
            tell(f"The record is in {self._saved}")
        return is_clean

    def _obey(self, line: str) -> None:
        match bare_line(line).casefold():
            case "":
                pass
            case "help" | "?":
                tell(_HELP)
            case "show":
                tell(self._drafts[-1].text.rstrip() or "The record is empty.")
            case "undo":
                if len(self._drafts) == 1:
                    raise LoveLetterError("there is no line to take back")
                tell(f"Took back: {self._drafts.pop().text.splitlines()[-1]}")
                self._respond()
                self._save()
            case _:
                self._take(self._spelled_out(line))
                self._respond()
                self._save()

    def _spelled_out(self, line: str) -> str:
        view = self._view
        if line.casefold() == "ok":
            if not (view and self._advised):
                raise LoveLetterError("there is no advised move to make")
            tell(full := _line_of(self._advised, view))
            return full
        try:
            return _sentence(view, "draw", line) if view and _is_cards(line, view) else line
        except RecordError:
            return line

    def _take(self, line: str) -> None:
        """Refuses a line that passes over something that the player saw: it could not be added."""
        try:
            draft = self._drafts[-1].then(line)
        except RecordError as error:
            is_this_line = error.line == len(self._drafts)
            raise RecordError(error.cause, None if is_this_line else error.line) from None
        try:
            record = draft.record()
        except RecordError:
            pass
        else:
            try:
                record.view(self._player)
            except RecordError as error:
                if error.line:
                    raise RecordError(f"first {error.cause}") from None
        self._drafts.append(draft)

    def _respond(self) -> None:
        self._view = self._advised = None
        try:
            record = self._drafts[-1].record()
            self._view = view = record.view(self._player)
        except RecordError as error:
            if is_interactive():  # Its example may speak of the wrong player.
                tell(f"({error.cause.partition(', like')[0]})")
            return
        last = len(self._drafts) - 1
        for note in record.notes:  # The last line's outcome may be yet to come.
            if note.line == last - 1:
                tell(f"note: {note}")
        if view.legal_moves:
            self._advise(view)
        elif view.winners:
            log = record.rounds[-1]
            prize = "Match" if log.match_winners else "Round"
            tell(
                result_text(prize, view.names, log.match_winners or view.winners, log.tokens_after)
            )
        elif view.is_over:
            tell("The deck is empty: say what each player shows, or who wins.")

    def _advise(self, view: View) -> None:
        advice = self._ask(view, seed=self._seed)
        self._advised = advice.recommended.move
        if self._as_json:
            sys.stdout.write(json.dumps(advice_json(view, advice), allow_nan=False) + "\n")
            sys.stdout.flush()
        else:
            say(*advice_text(view, advice, whole=self._whole))

    def _save(self) -> None:
        """Only a record that can be read back. What comes through a pipe is somewhere already."""
        if is_interactive() and self._view and (self._saved or self._view.turns):
            games = SavedMatches()
            self._saved = self._saved or games.record_path(games.new_name())
            write_atomically(self._saved, self._drafts[-1].text.encode(errors="replace"))


def _is_cards(line: str, view: View) -> bool:
    return bool(parse_cards(line, view.game.edition))


def _sentence(view: View, verb: str, rest: str) -> str:
    return f"{view.name} {verb}{'' if view.name == YOU else 's'} {rest}"


def _line_of(move: Move, view: View) -> str:
    if not isinstance(move, Play):
        return _sentence(view, "return", ", ".join(move.cards))
    if view.game.players > 2 or move.card is Card.PRINCE:
        return _sentence(view, "play", move.text(view.names))
    # The only rival may have yet to be named.
    guess = f" naming {move.guess}" if move.guess else ""
    return _sentence(view, "play", replace(move, target=None).text(view.names) + guess)
