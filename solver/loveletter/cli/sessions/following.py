"""A real game typed a line at a time, with advice on each of the player's turns."""

import json
import re
import secrets
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from rich.console import RenderableType

from loveletter.cli.output import console, report_error, tell
from loveletter.cli.sessions.choosing import read_move
from loveletter.cli.sessions.dialogue import ask, dialogue, is_interactive, say
from loveletter.cli.show.advice import advice_json, advice_text, odds_text
from loveletter.cli.show.board import board, result_text, rules_text
from loveletter.coach.advice.advising import Advice
from loveletter.coach.following.history import Following, Repair, Stage
from loveletter.coach.following.steps import SetUp, Typed
from loveletter.coach.profiles.folders import Profile
from loveletter.coach.profiles.games import SavedGames
from loveletter.coach.profiles.rivals import Rival, rivals_in, sightings_of
from loveletter.engines.solutions import Solutions
from loveletter.errors import LoveLetterError
from loveletter.records import RecordError, RecordNote, event_text, parse_cards, read_record
from loveletter.records.lines import bare_line
from loveletter.records.mentions import names_a_verb
from loveletter.records.settings import corrected, players_in
from loveletter.records.words import Cast, words_of
from loveletter.records.writing import score_text
from loveletter.rules import (
    Answer,
    Card,
    Discards,
    Holds,
    Keeps,
    Move,
    Play,
    Return,
    Returns,
    RuleError,
    Seat,
    Snapshot,
    View,
)
from loveletter.rules.steps import Bet, Mark, Protect, Step
from loveletter.rules.wording import YOU, who, whose

# --- Advice through one game, with what earlier games have told of its players.

_READING_SECONDS = 3


class Adviser:
    def __init__(
        self,
        advise: Callable[..., Advice],
        seed: int | None,
        profile: Profile,
        solutions: Solutions,
    ) -> None:
        self._advise, self.games, self._solutions = advise, SavedGames(profile), solutions
        # One seed throughout, so that undoing a line and typing it again draws the same move.
        self._seed = secrets.randbits(62) if seed is None else seed
        self.game_name = self.games.new_name()

    def advice(self, view: View) -> Advice:
        reputations = {rival.name: rival.types for rival in self.known_rivals(view)}
        return self._advise(view, seed=self._seed, reputations=reputations)

    def known_rivals(self, view: View) -> list[Rival]:
        names = {name.casefold() for name in view.names if name != view.name}
        return [rival for rival in self._rivals if rival.name.casefold() in names]

    @cached_property
    def _rivals(self) -> list[Rival]:
        seen = sightings_of(
            self.games.profile, self._solutions, _READING_SECONDS, but=self.game_name
        )
        return rivals_in(seen)


# --- The lines of a record that a few typed words can stand for.

_FORGOTTEN = re.compile(
    r"(?:[ ,:]+(?:naming|guessing))?[ ,:]+"
    r"(?:\?|(?:i )?(?:(?:don.?t|do not|can.?t) (?:remember|know)|forgot(?:ten)?))$",
    re.IGNORECASE,
)


def readings(line: str, view: View | None) -> Iterator[str]:
    """What `line` may mean, the likeliest first. A move of the viewer's is asked for in full."""
    if view is None or ":" in line:
        yield _with_forgotten(line)
        return
    words = words_of(line)
    seat, rest = Cast(view.names, view.seat).leading(words)
    if seat is not None:
        yield line
        if _starts_with_a_card(" ".join(rest), view):
            yield _with_forgotten(_sentence(view.names[seat], "play", " ".join(rest)))
        else:
            yield _with_forgotten(line)
        return
    if _is_cards(line, view):
        yield _sentence(view.name, "draw", line)
    is_short = not names_a_verb(" ".join(words[1:]))
    if view.legal_moves and is_short:
        try:
            move = read_move(line, view)
        except RecordError:
            yield line
            raise
        yield line_of(move, view)
    elif view.to_move not in (None, view.seat) and is_short and _starts_with_a_card(line, view):
        yield _with_forgotten(_sentence(view.names[view.to_move or 0], "play", line))
    elif not _is_cards(line, view):
        yield line
        yield _with_forgotten(line)


def line_of(move: Move, view: View) -> str:
    match move:
        case Return(cards):
            return event_text(Returns(view.seat, cards), view.names)
        case Answer(discards):
            event = Discards(view.seat, view.hand[0]) if discards else Keeps(view.seat)
            return event_text(event, view.names)
    return _sentence(view.name, "play", _play_text(move, view))


def _play_text(play: Play, view: View) -> str:
    aim = view.game.action[play.card].aim
    if view.game.players > 2 or (aim and aim.includes_me):
        return play.text(view.names)
    # The only rival may have yet to be named.
    named = "" if play.named is None else f" naming {play.named}"
    return replace(play, target=None).text(view.names) + named


def _with_forgotten(line: str) -> str:
    return _FORGOTTEN.sub(" naming ?", line)


def _sentence(name: str, verb: str, rest: str) -> str:
    return f"{name} {verb}{'' if name == YOU else 's'} {rest}"


def _starts_with_a_card(text: str, view: View) -> bool:
    words = words_of(text)
    return any(_is_cards(" ".join(words[:count]), view) for count in (1, 2))


def _is_cards(text: str, view: View) -> bool:
    try:
        return bool(parse_cards(text, view.game.edition))
    except RecordError:
        return False


# --- The steps that take a few questions: a snapshot, and a skipped ending.

Value = TypeVar("Value")


def skip(following: Following) -> Following:
    if following.log.has_result:
        raise RuleError("the round is over")
    asker = _Asker(following)
    winners = asker.players("Who won the round (several, or nobody)? ")
    others = asker.players("Who got any other token since the last line (Enter for nobody)? ")
    winners = [*dict.fromkeys(winners)]
    gains = [[*winners, *others].count(seat) for seat in range(following.log.game.players)]
    return following.skipped(winners, gains)


def table(following: Following) -> Following:
    """It takes the place of any turns that have been told of the round."""
    log, asker = following.log, _Asker(following)
    if log.has_result:
        raise RuleError("this round is over: type round first")
    piles = [asker.cards(f"{whose(name)} discards, oldest first: ") for name in log.names]

    def doing(kind: type[Step], cards: Sequence[Card]) -> list[Card]:
        return [card for card in cards if log.game.action[card].has(kind)]

    out = asker.players("Who is out (Enter for nobody)? ") if len(piles) > 2 else []
    standing = [seat for seat in range(len(piles)) if seat not in out]
    mover = asker.player("Whose turn is it? ", needed=True)
    protected = []
    if any(doing(Protect, piles[seat]) for seat in standing if seat != mover):
        protected = asker.players("Who is protected (Enter for nobody)? ")
    last = max(standing, key=lambda seat: (seat - (mover or 0)) % len(piles), default=0)
    marked = None
    if marks := doing(Mark, piles[last][-1:]):
        marked = asker.player(f"Whom did {whose(log.names[last])} {marks[0]} mark? ")
    bets = [
        (seat, backed)
        for seat, name in enumerate(log.names)
        for card in doing(Bet, piles[seat][: -1 if seat in out else None])
        if (backed := asker.player(f"Whom does {whose(name)} {card} back? ")) is not None
    ]
    known = [
        Holds(seat, card)
        for seat in asker.players("Whose card do you know (Enter for nobody)? ")
        if seat != following.seat
        for card in asker.cards(f"{who(log.names[seat], 'holds')}: ")
    ]
    snapshot = Snapshot(tuple(piles), frozenset(out), frozenset(protected), marked, tuple(bets))
    return following.set_up_anew(SetUp(log.face_up, mover, snapshot, (*known,)), keeps_turns=False)


class _Asker:
    def __init__(self, following: Following) -> None:
        self._cast = Cast(following.log.names, following.seat)
        self._edition = following.log.game.edition

    def cards(self, prompt: str) -> tuple[Card, ...]:
        return _asked(prompt, lambda text: parse_cards(text, self._edition) if text else ())

    def players(self, prompt: str) -> list[Seat]:
        return _asked(prompt, lambda text: [*players_in(text, self._cast)])

    def player(self, prompt: str, *, needed: bool = False) -> Seat | None:
        def read(text: str) -> Seat | None:
            seats = [*players_in(text, self._cast)]
            if len(seats) > 1 or (needed and not seats):
                raise RecordError(f"name one of {', '.join(self._cast.names)}")
            return seats[0] if seats else None

        return _asked(prompt, read)


def _asked(prompt: str, read: Callable[[str], Value]) -> Value:
    """A person is asked again after a slip, and can type `cancel`."""
    while (text := ask(prompt[0].upper() + prompt[1:], aside=True)).casefold() != "cancel":
        try:
            return read(text)
        except LoveLetterError as error:
            if not is_interactive():
                raise
            report_error(error)
    raise LoveLetterError("cancelled, and nothing has changed")


# --- The commands that change a followed game, other than by one more line.


def edited(following: Following, line: str) -> Following | None:
    """`None` if the line is no such command."""
    command, *words = line.split()
    match command.casefold(), words:
        case "undo", []:
            if not following.last:
                raise LoveLetterError("there is no line to take back")
            tell(f"Took back: {following.in_one_line(following.last[1])}")
            return following.undone()
        case "redo", []:
            after = following.redone()
            tell(after.in_one_line(following.undone_actions[0]))
            return after
        case "drop", []:
            if not following.waiting:
                raise LoveLetterError("no line is waiting: to drop one, give its number")
            return following.without_waiting()
        case "drop", [number] if number.isdecimal():
            return _with_line(following, int(number), [])
        case (("fix" | "insert") as verb, [number, *new]) if number.isdecimal():
            if not new:
                raise LoveLetterError(f"give the line too, like '{verb} {number} I draw Guard'")
            return _with_line(following, int(number), [" ".join(new)], keeps=verb == "insert")
        case "score", [first, *_] if not first.casefold().startswith(("before", "after", ":")):
            log, cast = following.log, Cast(following.log.names, following.seat)
            return following.scored(corrected(" ".join(words), log.tokens_after, cast))
        case "skip", []:
            return skip(following)
        case "table" | "snapshot", []:
            return table(following)
    return None


def numbered(following: Following) -> Iterator[str]:
    for number, line in enumerate(following.stage.text.splitlines(), 1):
        yield f"{number:3}  {line}"
    for step in following.waiting:
        yield from (f"     waiting: {line}" for line in following.written(step).splitlines())


def _with_line(
    following: Following, number: int, new: list[str], *, keeps: bool = False
) -> Following:
    """With `new` in place of a line, or before it if it `keeps` that line."""
    at = number - 1
    for place, stage in enumerate(following.stage.path[1:]):
        if 0 <= at < len(lines := stage.words.split("\n")):
            if len(lines) == 1 and keeps:  # The old line has to fit after the new, as any other.
                return following.repaired(place, *map(Typed, new), replacing=0)
            lines[at : at + (not keeps)] = new
            return following.repaired(place, *[Typed("\n".join(lines))] * bool(lines))
        at -= len(lines)
    raise LoveLetterError(f"there is no line {number}: type fix to see their numbers")


# --- A real game typed a line at a time, with advice on each of the player's turns.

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
                        self._go_on(edited(self._game, line) or self._told(line))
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
                lines = game.stage.text.splitlines() if command == "show" else numbered(game)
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
            candidates = iter([line_of(self._advised().recommended.move, _view_of(self._game))])
        else:
            candidates = readings(line, self._view)
        refusal = RecordError("that cannot be read")
        for reading in candidates:
            try:
                game = self._game.do(Typed(reading))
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
                game = game.do(Repair(len(game.steps), (*map(Typed, lines),)))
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
