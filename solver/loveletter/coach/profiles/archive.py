"""A profile as one file, to keep or to take to another machine: JSON, packed with gzip.

Games are copied as they are, and never played through. So the work is in step with the file's size,
and whatever a profile holds can be imported.
"""

import contextlib
import gzip
import io
import time
import zlib
from pathlib import Path
from typing import Any

import msgspec

from loveletter._cancelling import check_cancelled
from loveletter._files import FileError, read_at_most
from loveletter.coach.drills import DrillProgress
from loveletter.coach.play.bot_match import MAX_ROUNDS, SavedMatch
from loveletter.coach.profiles.folders import Profile, filling_profile
from loveletter.coach.profiles.games import (
    AGAINST_BOTS,
    MAX_PROFILE_BYTES,
    SavedGame,
    SavedGames,
    check_size,
)
from loveletter.coach.storage import (
    MAX_BYTES,
    MISREADINGS,
    Amount,
    NewerError,
    check_kind,
    document_of,
)
from loveletter.errors import LoveLetterError

MAX_ARCHIVE_BYTES = 2 * (MAX_PROFILE_BYTES + MAX_BYTES)
"""Packed or not. It leaves room for JSON's escapes."""

_KIND = "profile"
_GZIP = b"\x1f\x8b"


class _Heading(msgspec.Struct):
    format: str
    version: int


class _Game(msgspec.Struct):
    name: str
    saved_at: Amount
    record: str | None = None
    match: msgspec.Raw = msgspec.Raw()
    steps: bytes = b""


class _Archive(msgspec.Struct):
    name: str
    drills: msgspec.Raw
    games: list[_Game]


def exported(profile: Profile) -> tuple[bytes, list[str]]:
    """The file, and what had to be left out: a game's name, or that of one damaged file."""
    games, left_out, drills = [], list[str](), DrillProgress()
    for game in SavedGames(profile).all():
        check_cancelled()
        if fields := _sound_parts(game, left_out):
            games.append({"name": game.name, "saved_at": game.saved_at, **fields})
        else:
            left_out.append(game.name)
    try:
        drills = profile.drills()
    except FileError:
        left_out.append(profile.drills_path.name)
    content = document_of(_KIND, {"name": profile.name, "drills": drills.fields(), "games": games})
    return gzip.compress(content, 6, mtime=0), left_out


def _sound_parts(game: SavedGame, left_out: list[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    with contextlib.suppress(FileError):
        fields["match"] = game.match_fields
    if not fields or game.games.path(game.name).exists():  # A match can do without it.
        with contextlib.suppress(LoveLetterError):
            fields["record"] = game.text
    if game.is_match and [*fields] == ["record"]:
        left_out.append(f"{game.name}.json")
        fields["record"] = AGAINST_BOTS + game.text
    if fields and (steps := game.steps):
        fields["steps"] = msgspec.to_builtins(steps)
    return fields


def imported(
    content: bytes, name: str = "", *, own: Profile | None = None, with_key: bool = False
) -> Profile:
    """A profile, whole or not at all. It may fill the caller's `own`, if that is blank."""
    archive = _opened(content)
    check_size(len(archive.games), 0)
    try:
        drills = DrillProgress.from_fields(_decoded(archive.drills, dict))
    except MISREADINGS:
        raise LoveLetterError("the file's drill progress is damaged") from None
    matches = [_match_in(game, number) for number, game in enumerate(archive.games, 1)]
    if len({game.name for game in archive.games}) < len(archive.games):
        raise LoveLetterError("the file is damaged: two of its games have one name")
    check_cancelled()
    options: dict[str, Any] = {"is_chosen": bool(name), "own": own, "with_key": with_key}
    with filling_profile(name or archive.name, **options) as (profile, change):
        games, now, size = SavedGames(profile), time.time(), 0
        for game, match in zip(archive.games, matches, strict=True):
            saved_at = min(game.saved_at, now)
            size += games.write(change, game.name, game.record, match, game.steps, saved_at)
        check_size(0, size)
        if drills != DrillProgress():
            profile.write_drills(change, drills)
    return profile


def check_archive_size(size: int) -> None:
    if size > MAX_ARCHIVE_BYTES:
        raise LoveLetterError(f"an exported profile has at most {MAX_ARCHIVE_BYTES >> 20} MiB")


def is_archive(path: Path) -> bool:
    with contextlib.suppress(LoveLetterError):
        return bool(_opened(read_at_most(path, MAX_ARCHIVE_BYTES + 1)))
    return False


def _opened(content: bytes) -> _Archive:
    try:
        if content.startswith(_GZIP) and len(content) <= MAX_ARCHIVE_BYTES:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_ARCHIVE_BYTES + 1)
        check_archive_size(len(content))
        heading = msgspec.json.decode(content, type=_Heading)
        check_kind(heading.format, heading.version, _KIND, "this file")
        return msgspec.json.decode(content, type=_Archive)
    except NewerError as error:
        raise LoveLetterError(str(error)) from None
    except (ValueError, RecursionError, EOFError, OSError, zlib.error):
        raise LoveLetterError("this file is damaged, or is not an exported profile") from None


def _match_in(game: _Game, number: int) -> dict[str, Any] | None:
    check_cancelled()
    if game.record is not None and not game.match:
        return None
    try:
        return dict(msgspec.to_builtins(_decoded(game.match, SavedMatch)))
    except MISREADINGS:
        cause = f"is damaged, or is a match of over {MAX_ROUNDS} rounds"
        raise LoveLetterError(f"the file's game {number} {cause}") from None


def _decoded(part: msgspec.Raw, kind: type) -> Any:
    return msgspec.json.decode(part if len(part) <= MAX_BYTES else b"", type=kind)
