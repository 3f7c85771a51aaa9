"""What has been worked out from saved games, kept round by round so that it is done once."""

import contextlib
import hashlib
import json
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from loveletter._cancelling import check_cancelled
from loveletter.coach.profiles.games import SavedGame
from loveletter.coach.storage import reading_document, write_document
from loveletter.errors import LoveLetterError
from loveletter.policies.solutions import Solutions
from loveletter.records import write_record

Found = TypeVar("Found")


class Gathered(NamedTuple, Generic[Found]):
    rounds: list[tuple[SavedGame, Found]]
    """Oldest first."""
    pending: int
    """The games that have rounds still to be worked out."""
    faults: dict[str, str]
    """Why a game could not be, by its name."""


class _Kept(NamedTuple):
    source: str
    """The digest of the record, if all its rounds are here."""
    rounds: list[tuple[str, Any]]
    """Each with a digest of the record up to its end."""


@dataclass(frozen=True)
class Findings(Generic[Found]):
    """One kind of finding. Its files can be made again, so a damaged one counts as missing."""

    kind: str
    """Also the name of its folder."""
    work_out: Callable[[SavedGame, int, Solutions], Any]
    """From a game and a round's index, to a value that JSON can hold."""
    read: Callable[[Any], Found]

    def gather(
        self,
        games: Iterable[SavedGame],
        solutions: Solutions,
        seconds: float = math.inf,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Gathered[Found]:
        """All that is kept of `games`, given newest first, and what `seconds` of work can add."""
        deadline, games = time.monotonic() + seconds, list(games)
        rounds: list[tuple[SavedGame, Found]] = []
        pending, faults = 0, {}
        for done, game in enumerate(games, 1):
            try:
                kept = self._load(game)
                if kept.source != _digest(game.content) and time.monotonic() < deadline:
                    kept = self._caught_up(game, kept, solutions, deadline)
                    progress(done, len(games))
                pending += kept.source != _digest(game.content)
                rounds += [(game, self.read(found)) for _, found in reversed(kept.rounds)]
            except LoveLetterError as error:
                faults[game.name] = str(error)
        return Gathered(rounds[::-1], pending, faults)

    def _caught_up(
        self, game: SavedGame, kept: _Kept, solutions: Solutions, deadline: float
    ) -> _Kept:
        check_cancelled()
        known, digest, logs = dict(kept.rounds), "", game.record.rounds
        rounds: list[tuple[str, Any]] = []
        for index, log in enumerate(logs):
            digest = _digest(f"{digest} {game.seat} {write_record(log)}".encode())
            is_new = digest not in known
            found = self.work_out(game, index, solutions) if is_new else known[digest]
            rounds.append((digest, found))
            is_last = len(rounds) == len(logs)
            kept = _Kept(_digest(game.content) if is_last else "", rounds)
            if is_new or is_last:
                self._save(game, kept)
            if is_new and time.monotonic() > deadline:
                break
        return kept

    def _path(self, game: SavedGame) -> Path:
        return game.profile.folder / self.kind / f"{game.name}.json"

    def _load(self, game: SavedGame) -> _Kept:
        with (
            contextlib.suppress(LoveLetterError),
            reading_document(self._path(game), self.kind) as f,
        ):
            if f["check"] == _check(f["rounds"]):
                return _Kept(f["source"], f["rounds"])
        return _Kept("", [])

    def _save(self, game: SavedGame, kept: _Kept) -> None:
        if game.profile.games.record_path(game.name).exists():  # or it was deleted meanwhile
            fields = kept._asdict() | {"check": _check(kept.rounds)}
            write_document(self._path(game), self.kind, fields)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def _check(rounds: object) -> str:
    return _digest(json.dumps(rounds).encode())
