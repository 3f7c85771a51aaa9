"""The records that commands are given: files, folders, standard input and a profile's games."""

import contextlib
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loveletter.cli.output import printable, progress_bar, tell
from loveletter.errors import LoveLetterError
from loveletter.records import MAX_RECORD_BYTES, Record, RecordError, read_record

if TYPE_CHECKING:
    from loveletter.coach.profiles.findings import Gathered
    from loveletter.coach.profiles.folders import Profile
    from loveletter.coach.profiles.progress import Judged
    from loveletter.coach.review.reviewing import Review
    from loveletter.engines.solutions import Solutions

MAX_RECORDS = 2000

RecordArgument = Annotated[
    str, typer.Argument(metavar="RECORD", help="A record's path, or - for standard input.")
]


def load_record(argument: str | Path) -> Record:
    return read_record(_bytes_of(argument))


def _bytes_of(argument: str | Path) -> bytes:
    """At most one byte past the limit, so that an endless input is refused and not read."""
    try:
        if argument == "-":
            return sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)
        with Path(argument).open("rb") as file:
            return file.read(MAX_RECORD_BYTES + 1)
    except OSError as error:
        raise LoveLetterError(f"cannot read {argument}: {error.strerror}") from error


def review_of(
    arguments: list[str],
    player: str | None,
    solutions: "Solutions",
    rivals: str | None,
    search: bool,
    effort: float = 1.0,
) -> "Review":
    """A file that is named must be a record. In a folder, others are left out with a note."""
    from loveletter.coach.review.reviewing import review

    paths = _paths(arguments)
    records: dict[str, Record] = {}
    notes = []
    for path, is_named in paths.items():
        name = "" if len(paths) == 1 and is_named else printable(path).replace("\n", " ")
        try:
            records[name] = load_record(path)
        except LoveLetterError as error:
            if not is_named:
                notes.append(f"{name}: left out: {error}")
            elif name and isinstance(error, RecordError):
                raise LoveLetterError(f"{name}, {error}") from None
            else:
                raise
    if not records:
        raise LoveLetterError(f"no record could be read: {notes[0]}")
    with progress_bar("Reviewing") as update:
        found = review(
            records,
            player=player,
            solutions=solutions,
            rivals=rivals,
            search=search,
            effort=effort,
            progress=lambda done, total: update(done, total, ""),
        )
    return replace(found, notes=(*notes, *found.notes))


def saved_records(profile: "Profile") -> str:
    """Their folder, with a record for every game."""
    from loveletter.coach.profiles.games import SavedGames

    if not (saved := (games := SavedGames(profile)).all()):
        raise LoveLetterError("you have no saved games yet: name a record, or `loveletter play`")
    for game in saved:
        with contextlib.suppress(LoveLetterError):
            _ = game.is_match and game.text
    return str(games.folder)


def kept_reviews(profile: "Profile", solutions: "Solutions") -> "Gathered[list[Judged]]":
    """Of all a profile's games. Only rounds that are new to it take any time."""
    from loveletter.coach.profiles.progress import reviews_of

    if (reviews := reviews_of(profile, solutions, seconds=0)).pending:
        with progress_bar("Reviewing") as update:
            reviews = reviews_of(profile, solutions, progress=lambda n, of: update(n, of, ""))
    for name, cause in reviews.faults.items():
        tell(f"note: {name}: left out: {cause}")
    return reviews


def _paths(arguments: list[str]) -> dict[str, bool]:
    """Each file once, and whether an argument named it."""
    paths: dict[Path, tuple[str, bool]] = {}
    for argument in arguments:
        is_folder = argument != "-" and os.path.isdir(argument)  # noqa: PTH112 (it never raises)
        found = [*islice(_records_in(Path(argument)), MAX_RECORDS + 1)] if is_folder else [argument]
        if not found:
            raise LoveLetterError(f"there is no .txt file in {argument}")
        for path in found:
            paths.setdefault(Path(os.path.realpath(path)), (path, not is_folder))
        if len(paths) > MAX_RECORDS:
            raise LoveLetterError(f"a review takes at most {MAX_RECORDS:,} files")
    return dict(paths.values())


def _records_in(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(files) if not name.startswith(".")):
            if path.suffix.lower() == ".txt" and path.is_file():
                yield str(path)
