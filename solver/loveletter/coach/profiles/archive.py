"""A profile as one file, to keep or to take to another machine: JSON, packed with gzip."""

import gzip
import io
import os
import time
import zlib
from typing import Any

from loveletter._cancelling import check_cancelled
from loveletter._files import write_atomically
from loveletter.coach.drills.progress import Progress
from loveletter.coach.play.saved import fields_of, match_from
from loveletter.coach.profiles.folders import Profile, creating_profile
from loveletter.coach.profiles.games import AGAINST_BOTS, MAX_GAMES, SavedGame, saved_games
from loveletter.coach.storage import MISREADINGS, checked, document_of, fields_in
from loveletter.errors import LoveLetterError
from loveletter.records import read_record

MAX_ARCHIVE_BYTES = 16 * 1024 * 1024
"""Packed or not."""

_KIND = "profile"
_GZIP = b"\x1f\x8b"


def exported(profile: Profile, *, with_hidden_cards: bool) -> tuple[bytes, list[str]]:
    """The file, and the names of any games that could not be read.

    Without its hidden cards, an unfinished match is a record that cannot be played on.
    """
    games, left_out = [], []
    for game in saved_games(profile):
        check_cancelled()
        try:
            games.append(_game_fields(game, with_hidden_cards))
        except LoveLetterError:
            left_out.append(game.name)
    drills = Progress.load(profile.drills_path).fields()
    content = document_of(_KIND, {"name": profile.name, "drills": drills, "games": games})
    _check_size(len(content), len(games))
    return gzip.compress(content, mtime=0), left_out


def imported(content: bytes, name: str | None = None) -> Profile:
    """A new profile, under the file's name for it or `name`. It is made whole or not at all."""
    try:
        fields = fields_in(_unpacked(content), _KIND, "this file")
        own_name, games = checked(str, fields["name"]), checked(list, fields["games"])
        _check_size(0, len(games))
    except (ValueError, LookupError, TypeError, RecursionError, EOFError, OSError, zlib.error):
        raise LoveLetterError("this file is damaged, or is not an exported profile") from None
    with creating_profile(name or own_name) as profile:
        try:
            progress = Progress.from_fields(fields["drills"])
        except MISREADINGS:
            raise LoveLetterError("the file's drill progress is damaged") from None
        progress.save(profile.drills_path)
        for number, game in enumerate(games, 1):
            check_cancelled()
            _restore(profile, number, game)
        return profile


def _check_size(size: int, games: int) -> None:
    if size > MAX_ARCHIVE_BYTES or games > MAX_GAMES:
        limits = f"{MAX_ARCHIVE_BYTES // 2**20} MiB unpacked, and {MAX_GAMES:,} games"
        raise LoveLetterError(f"an exported profile has at most {limits}")


def _unpacked(content: bytes) -> bytes:
    if content.startswith(_GZIP) and len(content) <= MAX_ARCHIVE_BYTES:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_ARCHIVE_BYTES + 1)
    _check_size(len(content), 0)
    return content


def _game_fields(game: SavedGame, with_hidden_cards: bool) -> dict[str, Any]:
    fields = {"name": game.name, "saved_at": int(game.saved_at)}
    if not game.is_match:
        read_record(game.content)  # What cannot be read here could not be imported.
        return fields | {"record": game.text}
    match = game.profile.games.load(game.name)
    if with_hidden_cards or match.is_over:
        return fields | {"match": fields_of(match)}
    return fields | {"record": AGAINST_BOTS + match.record}


def _restore(profile: Profile, number: int, fields: Any) -> None:
    """A failure to write is told as it is, and any other is blamed on the file."""
    try:
        name, saved_at = checked(str, fields["name"]), checked(int, fields["saved_at"])
        path = profile.games.record_path(name)
        if path.exists():
            raise ValueError("two games have one name")
        match = match_from(fields["match"], None) if "match" in fields else None
        text = match.record if match else checked(str, fields["record"])
        if not match:
            read_record(text)
        content = text.encode()
    except MISREADINGS as error:
        cause = f": {error}" if isinstance(error, LoveLetterError) else ""
        raise LoveLetterError(f"the file's game {number} is damaged{cause}") from None
    if match:
        profile.games.save(name, match)
    else:
        write_atomically(path, content)
    os.utime(path, (min(saved_at, time.time()),) * 2)
