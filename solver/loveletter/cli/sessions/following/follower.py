"""A real game typed a line at a time, with advice on each of the player's turns."""

import json
import sys

from rich.console import RenderableType

from loveletter.cli.output import console, report_error, tell
from loveletter.cli.sessions.dialogue import ask, dialogue, is_interactive, say
from loveletter.cli.sessions.following import edits, shorthand
from loveletter.cli.sessions.following.adviser import Adviser
from loveletter.cli.show.advice import advice_json, advice_text, odds_text
from loveletter.cli.show.board import board, result_text, rules_text
from loveletter.coach.advice.advising import Advice
from loveletter.coach.play.following import Following
from loveletter.coach.play.following.history import Repair, Stage
from loveletter.coach.play.following.steps import Line
from loveletter.errors import LoveLetterError
from loveletter.records import RecordError, RecordNote, read_record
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
        self._game = Following(Stage(player))
        self._view: View | None = None
        self._advice: Advice | None = None
        self._noted: set[RecordNote] = set()
        self._introduced: set[str] = set()
        self._saved = ""
        """The record as it was last seen on disk."""

    def run(self) -> bool:
        """Says whether every line was taken."""
        is_clean = True
        if is_interactive():
            tell(_HELP)
        with dialogue():
            while True:
                line = ask(self._prompt(), aside=True)
                try:
                    self._catch_up()
                    if bare_line(line) and not self._shows(line.casefold()):
                        self._go_on(edits.edited(self._game, line) or self._told(line))
                except LoveLetterError as error:
                    is_clean = False
                    report_error(error)
        self._tell_notes(is_settled=True)
        if self._saved and (games := self._adviser.games).find(self._adviser.game_name):
            tell(f"The record is in {games.path(self._adviser.game_name)}")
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
                lines = game.stage.text.splitlines() if command == "show" else edits.numbered(game)
                tell("\n".join(lines) or "The record is empty.")
            case "score":
                tell(f"Tokens: {score_text(game.log.names, game.log.tokens_after)}.")
            case "hint":
                self._show_advice(_view_of(game), self._advised())
            case "odds":
                self._show(*odds_text(_view_of(game), self._advice))
            case "board":
                self._show(*board(_view_of(game)))
            case "rules":
                self._show(rules_text(game.stage.record.game))
            case _:
                return False
        return True

    def _told(self, line: str) -> Following:
        """By the first reading that fits. The last one's refusal is the one that is raised."""
        if line.casefold() == "ok":
            readings = iter(
                [shorthand.line_of(self._advised().recommended.move, _view_of(self._game))]
            )
        else:
            readings = shorthand.readings(line, self._view)
        refusal = RecordError("that cannot be read")
        for reading in readings:
            try:
                game = self._game.do(Line(reading))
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

    def _catch_up(self) -> None:
        """Takes in what another program has saved, so that the next line goes on from there."""
        kept = self._saved and self._adviser.games.find(self._adviser.game_name)
        if not kept or kept.text == self._saved:
            return
        game, before, self._saved = self._game, self._saved, kept.text
        try:
            if before == game.stage.text and kept.text.startswith(before):
                lines = kept.text.removeprefix(before).splitlines()
                game = game.do(Repair(len(game.steps), (*map(Line, lines),)))
            else:
                game = game.do(Repair(0, Following.of(read_record(kept.text)).steps))
        except LoveLetterError as error:
            self._saved, self._adviser.game_name = "", self._adviser.games.new_name()
            tell(f"This game was changed elsewhere ({error}), so yours goes on as a new one.")
            return
        tell("This game went on elsewhere, and that is taken in: type show to see it.")
        self._go_on(game)

    def _go_on(self, game: Following) -> None:
        self._game, self._view, self._advice = game, None, None
        for warning in game.warnings:
            tell(warning)
        try:
            self._view = view = _view_of(game)
        except RecordError as error:
            if is_interactive():  # Its example may speak of the wrong player.
                tell(f"({error.cause.partition(', like')[0]})")
            return
        log = game.stage.record.rounds[-1]
        self._tell_notes(is_settled=bool(view.legal_moves) or log.has_result)
        self._save(view)
        if log.has_result:
            prize, winners = "Match" if log.match_winners else "Round", log.match_winners
            tell(result_text(prize, view.names, winners or log.winners, log.tokens_after))
            if view.board.mover is not None and not log.final_score:
                tell("Turns were left out. If that score is wrong, type it, like: score me 2")
        elif view.legal_moves:
            self._advice = self._adviser.advice(view)
            self._introduce_rivals(view)
            self._show_advice(view, self._advice)
        elif view.is_over:
            tell("The deck is empty: say what each player shows, or who wins.")

    def _tell_notes(self, *, is_settled: bool) -> None:
        """Each once. The last line's outcome may be yet to come, so its notes can wait."""
        try:
            notes = self._game.stage.record.notes
        except RecordError:
            return
        last = self._game.stage.text.count("\n")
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
            name, text = self._adviser.game_name, self._game.stage.text
            try:
                self._adviser.games.save_record(name, text, after=self._saved)
                self._saved = text
            except LoveLetterError as error:
                report_error(LoveLetterError(f"the game is not saved: {error}"))


def _view_of(game: Following) -> View:
    return game.stage.record.view(game.stage.viewer)
