"""A profile's saved games: matches against bots, and real games that were followed.

`NAME.txt` is the person's own record, which is safe to show. A match also has `NAME.json`, which
resumes it, and a game that was followed by taps has `NAME.steps`, by which they can be undone.
"""

import base64
import contextlib
import os
import re
import secrets
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from loveletter._files import FileError, read_at_most
from loveletter.coach.following.steps import viewer_of
from loveletter.coach.play.bot_match import BotMatch, SavedMatch, fields_of, match_from, model_of
from loveletter.coach.profiles.folders import FINDINGS, FullError, Profile, find_profile
from loveletter.coach.storage import Change, document_of, reading_document
from loveletter.coach.wording import listed
from loveletter.engines.solutions import Solutions
from loveletter.errors import LoveLetterError
from loveletter.records import MAX_RECORD_BYTES, Record, read_record, write_record
from loveletter.records.lines import decoded
from loveletter.rules import Seat, View

MAX_GAMES = 2000
MAX_PROFILE_BYTES = 64 * 1024 * 1024
"""Of its games' files together."""
AGAINST_BOTS = "# against bots\n"
"""It starts the record of a match that has lost its hidden cards."""

_MATCH, _STEPS = "saved match", "steps"
_NAME = re.compile(r"\w[\w-]{0,63}", re.ASCII)
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class MovedOnError(LoveLetterError):
    """A game was about to be saved over later moves, which another tab or program has made."""


class DeletedError(MovedOnError):
    """A game was about to be saved again after it had been deleted."""


class SavedGames:
    """Of one profile: by default, the first."""

    def __init__(self, profile: Profile | None = None) -> None:
        self.profile = profile or find_profile()
        self.folder = self.profile.folder / "games"

    def new_name(self) -> str:
        return f"{time.strftime('%Y-%m-%d-%H%M')}-{secrets.token_hex(6)}"

    def all(self) -> "list[SavedGame]":
        """The one saved last comes first."""
        times = {
            path.stem: facts.st_mtime
            for path, facts in sorted(self._files().items())  # So a record's own time counts.
            if path.suffix != ".steps"
        }
        names = sorted(times, key=lambda name: (times[name], name), reverse=True)
        return [SavedGame(self, name, times[name]) for name in names]

    def find(self, name: str) -> "SavedGame | None":
        for suffix in (".txt", ".json") if _NAME.fullmatch(name) else ():
            with contextlib.suppress(FileNotFoundError):
                return SavedGame(self, name, self.path(name, suffix).stat().st_mtime)
        return None

    def path(self, name: str, suffix: str = ".txt") -> Path:
        if not _NAME.fullmatch(name):
            raise LoveLetterError(
                f"{name!r:.70} cannot name a match: use up to 64 of A to Z, digits, - and _"
            )
        return self.folder / f"{name}{suffix}"

    def load(self, name: str, solutions: Solutions | None = None) -> BotMatch:
        if not (path := self.path(name, ".json")).exists():
            raise LoveLetterError(f"there is no saved match called {name}")
        with reading_document(path, _MATCH) as fields:
            return match_from(fields, solutions)

    def save(self, name: str, match: BotMatch, *, after: BotMatch | None = None) -> None:
        """A new match, or one that went on from `after`, if that is still what is saved."""
        fields, record, before = fields_of(match), match.record, after and fields_of(after)
        with self.profile.changing() as change:
            if kept := self._to_replace(name, is_new=not after):
                now = kept.match_fields if before and kept.is_match else {}
                if not before or any(now.get(key) != before[key] for key in ("seed", "moves")):
                    raise MovedOnError(f"{name} has been played on elsewhere")
            self._check_room(name, self.write(change, name, record, fields))

    def save_record(self, name: str, text: str, *, after: str = "", steps: bytes = b"") -> None:
        """A new followed game, or one that went on from `after`, if it still reads so."""
        with self.profile.changing() as change:
            if kept := self._to_replace(name, is_new=not after):
                if kept.is_match:
                    raise LoveLetterError(f"{name} is a match against bots")
                if kept.text not in (after, text):
                    raise MovedOnError(f"{name} has gone on elsewhere")
                if kept.text == text and steps in (b"", kept.steps):
                    return
            self._check_room(name, self.write(change, name, text, steps=steps))

    def write(
        self,
        change: Change,
        name: str,
        record: str | None,
        match: dict[str, Any] | None = None,
        steps: bytes = b"",
        saved_at: float | None = None,
    ) -> int:
        """Adds a game's files to a change, and gives their size."""
        content = (record or "").encode(errors="replace")
        if len(content) > MAX_RECORD_BYTES:
            raise FullError(f"a record is at most {MAX_RECORD_BYTES // 1024} KiB: start a new game")
        files = {
            ".txt": None if record is None else content,
            ".json": document_of(_MATCH, match) if match else None,
            ".steps": document_of(_STEPS, msgspec.to_builtins({"steps": steps})) if steps else None,
        }
        for suffix, file in files.items():
            if file is None:
                change.remove(self.path(name, suffix))
            else:
                change.write(self.path(name, suffix), file, saved_at)
        return sum(map(len, filter(None, files.values())))

    def delete(self, name: str) -> None:
        """With what was found in it, and the drills that came from it."""
        folder, views = self.profile.folder, game.positions() if (game := self.find(name)) else []
        with self.profile.changing() as change:
            self.write(change, name, None)
            for part in FINDINGS:
                change.remove(folder / part / f"{name}.json")
            for part in (".", "games", *FINDINGS):  # Release 0.1 could leave a copy there.
                change.remove(*(folder / part).glob(".*.partial"))
            with contextlib.suppress(FileError):
                if (rest := (drills := self.profile.drills()).without(views)) != drills:
                    self.profile.write_drills(change, rest)

    def _to_replace(self, name: str, is_new: bool) -> "SavedGame | None":
        if not (kept := self.find(name)):
            if not is_new:
                raise DeletedError(f"{name} has been deleted")
            if _DEVICE.fullmatch(name):
                raise LoveLetterError(f"{name} cannot name a match: Windows keeps it for a device")
        return kept

    def _check_room(self, name: str, size: int) -> None:
        others = {path: facts for path, facts in self._files().items() if path.stem != name}
        count = len({path.stem for path in others}) + (not self.find(name))
        check_size(count, size + sum(facts.st_size for facts in others.values()))

    def _files(self) -> dict[Path, os.stat_result]:
        files = {}
        for path in self.folder.glob("*.*"):
            if path.suffix in (".txt", ".json", ".steps") and _NAME.fullmatch(path.stem):
                with contextlib.suppress(FileNotFoundError):  # It has just been deleted.
                    files[path] = path.stat()
        return files


def check_size(games: int, size: int) -> None:
    if games > MAX_GAMES or size > MAX_PROFILE_BYTES:
        limits = f"{MAX_GAMES:,} games, and {MAX_PROFILE_BYTES // 2**20} MiB"
        raise FullError(f"a profile keeps at most {limits}: remove some old games")


@dataclass(frozen=True)
class SavedGame:
    """Its files are read when they are first needed, and may then raise `LoveLetterError`."""

    games: SavedGames
    name: str
    saved_at: float
    """In seconds since 1970."""

    @cached_property
    def is_match(self) -> bool:
        return self.games.path(self.name, ".json").exists()

    @cached_property
    def match_fields(self) -> dict[str, Any]:
        """Without the cost of playing the match through."""
        with reading_document(self.games.path(self.name, ".json"), _MATCH) as fields:
            msgspec.convert(fields, SavedMatch)
            return fields

    @property
    def bot(self) -> str | None:
        with contextlib.suppress(FileError):
            return str(self.match_fields["rivals"])
        return None

    @property
    def assumed(self) -> str | None:
        """Whom its review takes the rivals to be. `None` is the game's default."""
        return model_of(self.bot or "")

    @cached_property
    def text(self) -> str:
        """A match that has come without its record gets it here."""
        if (path := self.games.path(self.name)).exists() or not self.is_match:
            return decoded(read_at_most(path, MAX_RECORD_BYTES + 1)).text
        text = self.games.load(self.name).record
        with contextlib.suppress(FileError), self.games.profile.changing() as change:
            if self.games.find(self.name) and not path.exists():
                change.write(path, text.encode(), self.saved_at)
        return text

    @property
    def steps(self) -> bytes:
        """As they were given. Without them, the steps are those that the record shows."""
        path = self.games.path(self.name, ".steps")
        with contextlib.suppress(FileError), reading_document(path, _STEPS) as fields:
            return base64.b64decode(fields["steps"])
        return b""

    @cached_property
    def record(self) -> Record:
        return read_record(self.text)

    @cached_property
    def seat(self) -> Seat:
        """The owner's."""
        return viewer_of(self.record)

    @property
    def score(self) -> str:
        log = self.record.rounds[-1]
        return ", ".join(f"{name} {n}" for name, n in zip(log.names, log.tokens_after, strict=True))

    @property
    def state(self) -> str:
        log, number = self.record.rounds[-1], len(self.record.rounds)
        if not (winners := log.match_winners):
            return f"{'After' if log.has_result else 'In'} round {number}"
        finalists = listed(log.names[seat] for seat in winners)
        if len(winners) > 1 and log.game.edition.has_play_off:  # It is not in the record.
            winners = self.games.load(self.name).winners if self.bot else ()
        if not winners:
            return f"{finalists} go to a play-off"
        return f"{listed(log.names[seat] for seat in winners)} won the match"

    def positions(self) -> list[View]:
        """Each decision that could have been made a drill, as far as its files can be read."""
        records = []
        with contextlib.suppress(LoveLetterError):
            records.append(self.record)
        with contextlib.suppress(LoveLetterError):
            records.append(read_record(write_record(self.games.load(self.name).view)))
        views = [each.view for record in records for each in record.decisions if each.view]
        for record in records:
            with contextlib.suppress(LoveLetterError):
                views.append(record.view())
        return views
