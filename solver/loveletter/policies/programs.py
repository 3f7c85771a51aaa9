"""Bots in any language: programs that read a JSON question a line, and answer each with a line."""

import functools
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from loveletter._text import quoted
from loveletter.policies.analysis import require_decision
from loveletter.policies.position import Position
from loveletter.policies.process import Process
from loveletter.policies.protocols import PolicyError, checked_mix
from loveletter.policies.view_json import view_json
from loveletter.records import write_record
from loveletter.rules import Card, Game, Move, View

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
            "view": view_json(view),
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
            ending, known = (
                _ending(position),
                self._openings[position.game, position.rival_protected],
            )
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
        self._openings[position.game, position.rival_protected][hand] = opening = (
            start.encode(),
            legal,
        )
        return opening


def _ending(position: Position) -> bytes:
    """Put together from remembered parts, which is several times quicker than encoding it."""
    flags = _flags(position.rival_protected, position.started, position.lead, position.deck_size)
    mine, theirs = _cards(position.game, position.mine), _cards(position.game, position.theirs)
    hands = f'"mine":{mine},"theirs":{theirs}'
    return f'{{"unseen":{_copies(*position.unseen.items())},{hands},{flags}}}}}\n'.encode()


@functools.cache
def _flags(*values: int) -> str:
    names = "rival_protected", "started", "lead", "deck_size"
    return _encoded(dict(zip(names, values, strict=True))).strip("{}")


@functools.lru_cache(maxsize=1 << 14)
def _copies(*copies: tuple[Card, int]) -> str:
    return _encoded(dict(copies))


@functools.cache
def _cards(game: Game, cards: frozenset[Card]) -> str:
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
