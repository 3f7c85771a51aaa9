"""Bots in any language: programs that read a JSON question a line, and answer each with a line."""

import codecs
import contextlib
import functools
import json
import os
import selectors
import shlex
import signal
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from loveletter._text import quoted
from loveletter.bots.protocols import PolicyError, Position, checked_mix
from loveletter.engines.analysis import require_decision
from loveletter.errors import LoveLetterError
from loveletter.records import write_record
from loveletter.records.messages import as_json, game_fields, view_fields
from loveletter.rules import Card, Game, Move, View

# --- Another program, which answers each line that it is sent with one line that is not blank.

MAX_ANSWER_BYTES = 1 << 16
MAX_LOG_BYTES = 1 << 18
"""Of standard error, between two answers."""

_CHUNK = 1 << 16
_SECONDS_TO_LEAVE = 1.0


class Process:
    """It starts at once, without a shell. `log` is given what it writes to standard error."""

    def __init__(self, command: str, timeout: float, log: Callable[[str], None]) -> None:
        self._name, self._timeout, self._log = f"the program `{command:.100}`", timeout, log
        self._process = _start(command)
        pipes = self._process.stdin, self._process.stdout, self._process.stderr
        self._pipes = [pipe for pipe in pipes if pipe]
        self._input, self._output, self._errors = (pipe.fileno() for pipe in self._pipes)
        self._selector = selectors.DefaultSelector()
        for pipe in (self._input, self._output, self._errors):
            os.set_blocking(pipe, False)
        for pipe in (self._output, self._errors):
            self._selector.register(pipe, selectors.EVENT_READ)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._logged = 0
        self._is_closed = False

    def answers(self, questions: Sequence[bytes]) -> Iterator[bytes]:
        """Sends all the lines ahead. An error comes in place of the first answer that is missing.

        A caller who stops before the last answer must `close`.
        """
        if self._is_closed:
            raise PolicyError(f"{self._name} has been ended")
        if extra := (_read(self._output) or b"").strip():
            raise self.failure(f"wrote {extra[:60]!r} without being asked")
        unsent, partial, owed = memoryview(b"".join(questions)), b"", len(questions)
        deadline = time.monotonic() + self._timeout
        while owed:
            unsent = self._send(unsent)
            *lines, partial = (partial + self._receive(bool(unsent), deadline)).split(b"\n")
            longest = max(map(len, (*lines, partial)))
            lines = [*filter(bytes.strip, lines)]
            if longest > MAX_ANSWER_BYTES:
                raise self.failure(f"wrote a line of over {MAX_ANSWER_BYTES:,} bytes")
            if len(lines) > owed:
                raise self.failure(
                    f"wrote more lines than it was asked questions, from {lines[0][:60]!r} on; "
                    "anything but answers belongs on standard error"
                )
            if lines:
                owed, self._logged = owed - len(lines), 0
                if partial.strip() and not owed:
                    raise self.failure(f"wrote {partial[:60]!r} without being asked")
                yield from lines
                deadline = time.monotonic() + self._timeout
            elif time.monotonic() > deadline:
                raise self.failure(
                    f"gave no answer in {self._timeout:g} s: it must end each with a newline and "
                    "flush it, and if it is just slow, raise --timeout"
                )

    def failure(self, what: str) -> PolicyError:
        """Ends the program, and gives the error to raise."""
        self.close(patience=0)
        return PolicyError(f"{self._name} {what}")

    def close(self, patience: float = _SECONDS_TO_LEAVE) -> None:
        """Closes its input, and soon kills whatever is left of it and of the programs it began."""
        if self._is_closed:
            return
        self._is_closed = True
        try:
            self._pipes[0].close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(patience)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()  # It may have left its group.
            self._process.wait()
            self._pass_on_errors()
            self._selector.close()
            for pipe in self._pipes:
                pipe.close()

    def _send(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[os.write(self._input, unsent) :] if unsent else unsent
        except BlockingIOError:
            return unsent
        except BrokenPipeError:  # Its output will tell why.
            return unsent[:0]

    def _receive(self, is_sending: bool, deadline: float) -> bytes:
        """Some output, or none if there is only room for more input."""
        if is_sending:
            self._selector.register(self._input, selectors.EVENT_WRITE)
        ready = [key.fd for key, _ in self._selector.select(deadline - time.monotonic())]
        if is_sending:
            self._selector.unregister(self._input)
        if self._errors in ready and not self._pass_on_errors():
            self._selector.unregister(self._errors)
        if self._logged > MAX_LOG_BYTES:
            raise self.failure(f"wrote over {MAX_LOG_BYTES:,} bytes of errors without an answer")
        output = _read(self._output)
        if output == b"":
            raise self.failure(self._ending())
        return output or b""

    def _pass_on_errors(self) -> bool:
        """Whether there may be more."""
        chunk = _read(self._errors)
        if chunk and self._logged <= MAX_LOG_BYTES:
            self._logged += len(chunk)
            self._log(self._decoder.decode(chunk))
        return chunk != b""

    def _ending(self) -> str:
        try:
            status = self._process.wait(_SECONDS_TO_LEAVE)
        except subprocess.TimeoutExpired:
            return "closed its output without an answer"
        if status < 0:
            return f"was ended by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}, without an answer"


def _start(command: str) -> "subprocess.Popen[bytes]":
    try:
        if not (words := shlex.split(command)):
            raise LoveLetterError("give a command after the colon, as in 'cmd:node bot.js'")
        pipe = subprocess.PIPE
        return subprocess.Popen(
            words, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
        )
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise LoveLetterError(f"cannot start `{command:.100}`: {cause}") from None


def _read(pipe: int) -> bytes | None:
    """What has come so far, or `None`. It is empty once the pipe is closed."""
    try:
        return os.read(pipe, _CHUNK)
    except BlockingIOError:
        return None


# --- The questions, and what is made of the answers.

Hand: TypeAlias = tuple[Card, Card]
_Opening: TypeAlias = tuple[bytes, dict[str, Move]]  # how a question starts, and its moves by text

_POSITION_NAMES = ("me", "rival")
_REMEMBERED_ANSWERS, _LONGEST_REMEMBERED = 1 << 14, 1 << 10
_FORMS = '{"move": TEXT} or {"moves": {TEXT: PROBABILITY, ...}}'
_encoded = json.JSONEncoder(separators=(",", ":")).encode


class ViewProgram:
    """The `ViewPolicy` behind `cmd:`."""

    def __init__(self, process: Process) -> None:
        self.process = process

    def choose(self, view: View) -> dict[Move, float]:
        require_decision(view)
        legal = {move.text(view.names): move for move in view.legal_moves}
        question = {
            "legal": list(legal),
            "hand": view.hand,
            "player": view.name,
            "record": write_record(view),
            "view": as_json(view_fields(view)),
        }
        (answer,) = self.process.answers([f"{_encoded(question)}\n".encode()])
        return _mix(self.process, answer, legal)


class PositionProgram:
    """The `PositionPolicy` behind `position:`. It is asked millions of questions, so it caches."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self._openings: dict[tuple[Game, bool], dict[Hand, _Opening]] = defaultdict(dict)
        self._mixes: dict[tuple[bytes, bytes], dict[Move, float]] = {}

    def choose_at(self, position: Position, hand: Hand) -> dict[Move, float]:
        (mix,) = self.choose_ahead([(position, [hand])])
        return mix

    def choose_ahead(
        self, questions: Sequence[tuple[Position, Sequence[Hand]]]
    ) -> Iterator[dict[Move, float]]:
        """The checked answer for each hand of each position, with all the questions sent ahead."""
        lines, asked = [], []
        for position, hands in questions:
            ending = _ending(position)
            known = self._openings[position.game, position.rival_protected]
            openings = [known.get(hand) or self._open(position, hand) for hand in hands]
            lines += [start + ending for start, _ in openings]
            asked += openings
        mixes = self._mixes
        for (start, legal), answer in zip(asked, self.process.answers(lines), strict=True):
            if (mix := mixes.get((start, answer))) is None:
                if len(mixes) == _REMEMBERED_ANSWERS:
                    mixes.clear()
                mix = _mix(self.process, answer, legal)
                if len(answer) <= _LONGEST_REMEMBERED:
                    mixes[start, answer] = mix
            yield mix

    def _open(self, position: Position, hand: Hand) -> _Opening:
        legal = {move.text(_POSITION_NAMES): move for move in position.legal_moves(hand)}
        start = f'{{"legal":{_encoded(list(legal))},"hand":{_encoded(hand)},"position":'
        opening = start.encode(), legal
        self._openings[position.game, position.rival_protected][hand] = opening
        return opening


def _ending(position: Position) -> bytes:
    """Put together from remembered parts, which is several times quicker than encoding it."""
    game, flags = position.game, (position.rival_protected, position.started)
    mine, theirs = _sorted_cards(game, position.mine), _sorted_cards(game, position.theirs)
    rest = _other_fields(game, *flags, position.lead, position.deck_size)
    unseen = _copies(*position.unseen.items())
    return f'{{"unseen":{unseen},"mine":{mine},"theirs":{theirs},{rest}}}}}\n'.encode()


@functools.cache
def _other_fields(game: Game, *values: int) -> str:
    fields = dict(zip(("rival_protected", "started", "lead", "deck_size"), values, strict=True))
    named = {} if game == Game() else {"game": as_json(game_fields(game))}
    return _encoded(fields | named)[1:-1]


@functools.lru_cache(maxsize=1 << 14)
def _copies(*copies: tuple[Card, int]) -> str:
    return _encoded(dict(copies))


@functools.cache
def _sorted_cards(game: Game, cards: frozenset[Card]) -> str:
    return _encoded(game.sorted(cards))


def _mix(process: Process, line: bytes, legal: Mapping[str, Move]) -> dict[Move, float]:
    def wrong(why: str) -> PolicyError:
        return process.failure(f"answered `{line.decode(errors='replace').strip():.200}`: {why}")

    try:
        answer: Any = json.loads(line, parse_int=float)
    except (ValueError, RecursionError):
        raise wrong(f"that is not JSON, and an answer is {_FORMS} on one line") from None
    match answer:
        case {"move": _, "moves": _}:
            raise wrong('give "move" or "moves", not both')
        case {"move": str(text)}:
            shares = {text: 1.0}
        case {"moves": dict(shares)}:
            pass
        case _:
            raise wrong(f"an answer is {_FORMS}")
    for text, share in shares.items():
        if not (isinstance(share, float) and 0 <= share <= 1.001):
            raise wrong(f"the probability of {quoted(text, 60)} must be a number from 0 to 1")
        if share and text not in legal:
            raise wrong(f"{quoted(text, 60)} is not one of the legal moves: {'; '.join(legal)}")
    try:
        mix = {legal[text]: share for text, share in shares.items() if share}
        return checked_mix(mix, legal.values())
    except PolicyError as error:
        raise wrong(error.cause) from None
