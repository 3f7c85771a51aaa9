"""What has been worked out from saved games, kept round by round so that it is done once."""

import contextlib
import functools
import hashlib
import json
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from loveletter._cancelling import check_cancelled
from loveletter._files import FileError
from loveletter.coach.profiles.games import SavedGame
from loveletter.coach.storage import document_of, reading_document
from loveletter.engines.solutions import Solutions
from loveletter.errors import LoveLetterError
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
    judge: str
    """A digest of what worked them out. Release 0.1 kept none, so its findings are made again."""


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
        pending, faults, judge = 0, {}, _judge_of(solutions)
        for done, game in enumerate(games, 1):
            try:
                kept, wanted = self._load(game, judge), (_digest(game.text), judge)
                if (kept.source, kept.judge) != wanted and time.monotonic() < deadline:
                    kept = self._caught_up(game, kept, solutions, deadline)
                    progress(done, len(games))
                pending += (kept.source, kept.judge) != wanted
                rounds += [(game, self.read(found)) for _, found in reversed(kept.rounds)]
            except LoveLetterError as error:
                faults[game.name] = str(error)
        return Gathered(rounds[::-1], pending, faults)

    def _caught_up(
        self, game: SavedGame, kept: _Kept, solutions: Solutions, deadline: float
    ) -> _Kept:
        check_cancelled()
        digest, logs, judge = "", game.record.rounds, _judge_of(solutions)
        known = dict(kept.rounds) if kept.judge == judge else {}
        rounds: list[tuple[str, Any]] = []
        for index, log in enumerate(logs):
            digest = _digest(f"{digest} {game.seat} {write_record(log)}")
            is_new = digest not in known
            found = self.work_out(game, index, solutions) if is_new else known[digest]
            rounds.append((digest, found))
            is_last = len(rounds) == len(logs)
            kept = _Kept(_digest(game.text) if is_last else "", rounds, judge)
            if is_new or is_last:
                self._save(game, kept)
            if is_new and time.monotonic() > deadline:
                break
        return kept

    def _path(self, game: SavedGame) -> Path:
        return game.games.profile.folder / self.kind / f"{game.name}.json"

    def _load(self, game: SavedGame, judge: str) -> _Kept:
        with (
            contextlib.suppress(LoveLetterError),
            reading_document(self._path(game), self.kind) as f,
        ):
            if f["check"] == _check(f["rounds"]) and f.get("judge", judge) == judge:
                return _Kept(f["source"], f["rounds"], f.get("judge", ""))
        return _Kept("", [], judge)

    def _save(self, game: SavedGame, kept: _Kept) -> None:
        """Where it cannot be, as in a read-only folder, the work is only done again."""
        with contextlib.suppress(FileError), game.games.profile.changing() as change:
            if game.games.find(game.name):  # or it was deleted meanwhile
                fields = kept._asdict() | {"check": _check(kept.rounds)}
                change.write(self._path(game), document_of(self.kind, fields))


@functools.lru_cache(maxsize=1)
def _judge_of(solutions: Solutions) -> str:
    """It changes with the release, and with any table in use."""
    files = (path for folder in solutions.store.folders for path in folder.rglob("*.safetensors"))
    facts = sorted((p.name, p.lstat().st_size, p.lstat().st_mtime_ns) for p in files)
    return _digest(f"{version('loveletter-solver')} {facts}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _check(rounds: object) -> str:
    return _digest(json.dumps(rounds))
