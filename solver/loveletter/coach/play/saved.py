"""Games kept on disk: a followed one as its record, and matches against bots.

A match has two files. `NAME.txt` is the person's own record, which is safe to show. `NAME.json` is
what resumes it: it names no hidden card, but its seed gives them all, so it must not be sent out.
"""

import contextlib
import os
import re
import secrets
import time
from pathlib import Path
from typing import Any

from loveletter._files import read_at_most, remove, write_atomically
from loveletter.coach.advice.verdicts import Grade
from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.storage import Value, checked, home, locked, reading_document, write_document
from loveletter.errors import LoveLetterError
from loveletter.policies.solutions import Solutions
from loveletter.records import MAX_RECORD_BYTES
from loveletter.records.lines import decoded
from loveletter.rules import Card, Game, Match, Round

_KIND = "saved match"
_NAME = re.compile(r"\w[\w-]{0,63}", re.ASCII)
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class MovedOnError(LoveLetterError):
    """A game was about to be saved over later moves, which another tab or program has made."""


class SavedMatches:
    """A folder of matches: by default, `games` in the user's data folder."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = home() / "games" if folder is None else Path(folder)

    def new_name(self) -> str:
        """The time, and enough chance that nobody could guess it."""
        return f"{time.strftime('%Y-%m-%d-%H%M')}-{secrets.token_hex(6)}"

    def names(self) -> list[str]:
        """Of the matches. The one saved last comes first."""
        return self._names(".json")

    def record_names(self) -> list[str]:
        """Of the matches and the followed games, likewise."""
        return self._names(".txt")

    def __contains__(self, name: str) -> bool:
        return bool(_NAME.fullmatch(name)) and (self.folder / f"{name}.json").exists()

    def record_path(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise LoveLetterError(
                f"{name!r:.70} cannot name a match: use up to 64 of A to Z, digits, - and _"
            )
        path = self.folder / f"{name}.txt"
        # One that another system has already let through stays usable.
        if _DEVICE.fullmatch(name) and not (os.name != "nt" and path.is_file()):
            raise LoveLetterError(f"{name} cannot name a match: Windows keeps it for a device")
        return path

    def save(self, name: str, match: BotMatch, *, after: BotMatch | None = None) -> None:
        """With `after`, only if that is still what is saved. Otherwise it raises `MovedOnError`.

        The record is written second, so a crash can at worst leave it one move behind.
        """
        path, fields, record = self.record_path(name), fields_of(match), match.record
        moves = after and fields_of(after)["moves"]
        with locked(path):
            if after and (name not in self or self._field(name, "moves", list) != moves):
                raise MovedOnError(f"{name} has been played on or removed elsewhere")
            write_document(path.with_suffix(".json"), _KIND, fields)
            write_atomically(path, record.encode())

    def load(self, name: str, solutions: Solutions | None = None) -> BotMatch:
        path = self.record_path(name).with_suffix(".json")
        if name not in self:
            raise LoveLetterError(f"there is no saved match called {name}")
        with reading_document(path, _KIND) as fields:
            return match_from(fields, solutions)

    def bot_of(self, name: str) -> str:
        """Without the cost of loading the match."""
        return self._field(name, "rivals", str)

    def read_record(self, name: str) -> bytes:
        """At most one byte past the limit on a record."""
        return read_at_most(self.record_path(name), MAX_RECORD_BYTES + 1)

    def save_record(self, name: str, text: str, *, after: str) -> None:
        """A followed game, only if it is new or still reads `after`, or else `MovedOnError`."""
        path = self.record_path(name)
        with locked(path):
            if name in self:
                raise LoveLetterError(f"{name} is a match against bots")
            kept = decoded(self.read_record(name)) if path.exists() else None
            if kept not in (None, after, text):
                raise MovedOnError(f"{name} has gone on elsewhere")
            if kept != text:
                write_atomically(path, text.encode())

    def delete(self, name: str) -> None:
        path = self.record_path(name)
        with locked(path):
            remove(path.with_suffix(".json"))
            remove(path)

    def _field(self, name: str, key: str, kind: type[Value]) -> Value:
        with reading_document(self.record_path(name).with_suffix(".json"), _KIND) as fields:
            return checked(kind, fields[key])

    def _names(self, suffix: str) -> list[str]:
        times = {}
        for path in self.folder.glob(f"*{suffix}"):
            with contextlib.suppress(FileNotFoundError):  # It has just been deleted.
                if _NAME.fullmatch(path.stem) and path.is_file():
                    times[path.stem] = path.stat().st_mtime_ns
        return sorted(times, key=lambda name: (times[name], name), reverse=True)


def fields_of(match: BotMatch) -> dict[str, Any]:
    game, rounds = match._earlier.game, (*match._earlier.rounds, match._round)
    return {
        "edition": game.edition.name,
        "deck": game.deck,
        "face_up_count": game.face_up,
        **game.house_rules,
        "face_up": match.face_up,
        "names": match._earlier.names,
        "rivals": match.rivals,
        "tutor": match.tutor,
        "seed": f"{match._seed:x}",
        "moves": [*map(_move_numbers, rounds)],
    }


def _move_numbers(round: Round) -> list[int]:
    """Each move's place among the legal ones, so that a glance at the file gives nothing away."""
    replay = Round.undealt(round.game, names=round.names, starter=round.starter)
    cards, numbers = iter(round.deal_order), []
    for move in round.moves:
        while replay.awaits_card:
            replay = replay.deal(next(cards))
        numbers.append(replay.legal_moves.index(move))
        replay = replay.apply(move)
    return numbers


def match_from(fields: dict[str, Any], solutions: Solutions | None) -> BotMatch:
    names = [checked(str, name) for name in fields["names"]]
    deck = [checked(int, copies) for copies in fields["deck"]]
    edition, face_up_count = checked(str, fields["edition"]), checked(int, fields["face_up_count"])
    ties = checked(str, fields["ties"]) if "ties" in fields else None
    goal = checked(int, fields["goal"]) if "goal" in fields else None
    match = BotMatch._dealt(
        Match.start(Game(edition, len(names), deck, face_up_count, ties, goal), names=names),
        fields["rivals"],
        None if fields["tutor"] is None else Grade(fields["tutor"]),
        tuple(map(Card, fields["face_up"])),
        checked(int, int(fields["seed"], 16)),
        solutions,
    )
    for index, numbers in enumerate(fields["moves"]):
        match = match._redealt() if index else match
        for number in numbers:
            match = match._with(match._round.legal_moves[checked(int, number)])
    if match._waits_for_a_bot:
        raise ValueError("a match is saved only when it waits for the person")
    return match
