"""A real game typed a line at a time, with advice on each of the player's turns."""

import json
import sys
from pathlib import Path

from rich.console import RenderableType

from loveletter._files import write_atomically
from loveletter.cli.output import console, report_error, tell
from loveletter.cli.sessions.dialogue import ask, dialogue, is_interactive, say
from loveletter.cli.sessions.following import edits, shorthand
from loveletter.cli.sessions.following.adviser import Adviser
from loveletter.cli.show.advice import advice_json, advice_text, odds_text
from loveletter.cli.show.board import board, result_text, rules_text
from loveletter.coach.advice.advising import Advice
from loveletter.coach.play.following import Following
from loveletter.coach.profiles.games import require_room
from loveletter.errors import LoveLetterError
from loveletter.records import RecordError, RecordNote
from loveletter.records.lines import bare_line
from loveletter.records.writing import score_text
from loveletter.rules import View
from loveletter.rules.wording import whose

_HELP = """\
Type what happens, a line at a time, as in a record:
  players: me, Bo                   (edition: 2019 goes above it)
  face up: Guard, Priest, Handmaid  (with two players)
  I hold Baron
  Bo plays Guard on me naming King  (or: guard me king; guard me ? if you forget)
  I draw Guard                      (or: guard)
  I play Baron on Bo                (or: baron; ok makes the advised move)
To look:     hint, odds, board, rules, score, show (the record)
To mend:     undo, redo, fix (numbers the lines), fix 4 NEW LINE, insert 4 NEW LINE,
             drop 4, score me 2, Bo 3
To move on:  table (join in mid-round), skip (to the round's end), round, quit"""


class Follower:
    def __init__(self, player: str | None, adviser: Adviser, whole: bool, as_json: bool) -> None:
        self._adviser, self._whole, self._as_json = adviser, whole, as_json
        self._game = Following(viewer=player)
        self._view: View | None = None
        self._advice: Advice | None = None
        self._noted: set[RecordNote] = set()
        self._introduced: set[str] = set()
        self._saved: Path | None = None

    def run(self) -> bool:
        """Says whether every line was taken."""
        is_clean = True
        if is_interactive():
            tell(_HELP)
        with dialogue():
            while True:
                line = ask(self._prompt(), aside=True)
                try:
                    if bare_line(line) and not self._shows(line.casefold()):
                        self._go_on(edits.edited(self._game, line) or self._told(line))
                except LoveLetterError as error:
                    is_clean = False
                    report_error(error)
        self._tell_notes(is_settled=True)
        if self._saved:
            tell(f"The record is in {self._saved}")
        return is_clean

    def _prompt(self) -> str:
        view = self._view
        if not (view and is_interactive()) or len(self._game.log.starters) > 1:
            return "> "
        if (mover := self._game.log.to_move) is None:
            return "> "
        if mover != view.seat:
            return f"{whose(view.names[mover])} turn> "
        return "your move> " if view.legal_moves else "your draw> "

    def _shows(self, command: str) -> bool:
        """Says whether the line was a command that changes nothing."""
        game = self._game
        match command:
            case "help" | "?":
                tell(_HELP)
            case "show" | "fix":
                lines = game.text.splitlines() if command == "show" else edits.numbered(game)
                tell("\n".join(lines) or "The record is empty.")
            case "score":
                tell(f"Tokens: {score_text(game.log.names, game.log.tokens_after)}.")
            case "hint":
                self._show_advice(game.view, self._advised())
            case "odds":
                self._show(*odds_text(game.view, self._advice))
            case "board":
                self._show(*board(game.view))
            case "rules":
                self._show(rules_text(game.read.game))
            case _:
                return False
        return True

    def _told(self, line: str) -> Following:
        """By the first reading that fits. The last one's refusal is the one that is raised."""
        if line.casefold() == "ok":
            readings = iter([shorthand.line_of(self._advised().recommended.move, self._game.view)])
        else:
            readings = shorthand.readings(line, self._view)
        refusal = RecordError("that cannot be read")
        for reading in readings:
            try:
                game = self._game.told(reading)
            except RecordError as error:
                refusal = error
                continue
            if reading != line:
                tell(reading)
            return game
        raise refusal

    def _advised(self) -> Advice:
        if not self._advice:
            raise LoveLetterError(
                "there is no advised move until it is your turn and you have drawn"
            )
        return self._advice

    def _go_on(self, game: Following) -> None:
        self._game, self._view, self._advice = game, None, None
        for warning in game.warnings:
            tell(warning)
        try:
            self._view = view = game.view
        except RecordError as error:
            if is_interactive():  # Its example may speak of the wrong player.
                tell(f"({error.cause.partition(', like')[0]})")
            return
        log = game.read.rounds[-1]
        self._tell_notes(is_settled=bool(view.legal_moves) or log.has_result)
        self._save(view)
        if log.has_result:
            prize, winners = "Match" if log.match_winners else "Round", log.match_winners
            tell(result_text(prize, view.names, winners or log.winners, log.tokens_after))
            if view.board.mover is not None and not log.final_score:
                tell("Turns were left out. If that score is wrong, type it, like: score me 2")
        elif view.legal_moves:
            self._introduce_rivals(view)
            self._advice = self._adviser.advice(view)
            self._show_advice(view, self._advice)
        elif view.is_over:
            tell("The deck is empty: say what each player shows, or who wins.")

    def _tell_notes(self, *, is_settled: bool) -> None:
        """Each once. The last line's outcome may be yet to come, so its notes can wait."""
        try:
            notes = self._game.read.notes
        except RecordError:
            return
        last = self._game.text.count("\n")
        due = [note for note in notes if is_settled or note.line < last]
        for note in due:
            if note not in self._noted:
                tell(f"note: {note}")
        self._noted = set(due)

    def _introduce_rivals(self, view: View) -> None:
        for rival in self._adviser.known_rivals(view):
            if rival.name not in self._introduced:
                self._introduced.add(rival.name)
                tells = (f" {rival.name} {each.text}." for each in rival.tells)
                tell(f"From earlier games: {rival.summary}.{''.join(tells)}")

    def _show_advice(self, view: View, advice: Advice) -> None:
        if self._as_json:
            sys.stdout.write(json.dumps(advice_json(view, advice), allow_nan=False) + "\n")
            sys.stdout.flush()
        else:
            say(*advice_text(view, advice, whole=self._whole))

    def _show(self, *parts: RenderableType) -> None:
        """With JSON, standard output has nothing but advice."""
        if self._as_json:
            console(stderr=True).print(*parts, sep="\n")
        else:
            say(*parts)

    def _save(self, view: View) -> None:
        """Only a record that can be read back. What comes through a pipe is somewhere already."""
        if is_interactive() and (self._saved or view.turns):
            profile = self._adviser.profile
            path = profile.games.record_path(self._adviser.game_name)
            try:
                if not self._saved:
                    require_room(profile)
                write_atomically(path, self._game.text.encode(errors="replace"))
                self._saved = path
            except LoveLetterError as error:
                report_error(error)
