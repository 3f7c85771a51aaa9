"""`loveletter profile`: listing, making, renaming, deleting, exporting and importing profiles."""

from pathlib import Path
from typing import Annotated

import typer

from loveletter._files import read_at_most, write_atomically
from loveletter.cli import options
from loveletter.cli.output import print_json, tell
from loveletter.cli.sessions.dialogue import say
from loveletter.cli.show.layout import grid
from loveletter.coach.wording import counted
from loveletter.errors import LoveLetterError

command = typer.Typer(no_args_is_help=True, help="Keep each person's games and drills apart.")

_Name = Annotated[str, typer.Argument(metavar="NAME")]
_File = Annotated[Path, typer.Argument(metavar="FILE")]


@command.command("list")
def list_profiles(as_json: options.Json = False) -> None:
    """Show every profile. The first is used unless --profile names another."""
    from loveletter.coach.profiles.folders import all_profiles

    rows = [(p.name, len(p.games.record_names()), str(p.folder)) for p in all_profiles()]
    if as_json:
        return print_json([dict(zip(("name", "games", "folder"), r, strict=True)) for r in rows])
    cells = ((name, f"{games:,}", folder) for name, games, folder in rows)
    return say(grid(("Profile", "Games", "Folder"), cells, words="Folder"))


@command.command()
def create(name: _Name) -> None:
    """Make an empty profile."""
    from loveletter.coach.profiles.folders import create_profile

    say(f"Made {create_profile(name).name}. Choose it with --profile or LOVELETTER_PROFILE.")


@command.command()
def rename(name: _Name, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")]) -> None:
    """Give a profile another name."""
    from loveletter.coach.profiles.folders import rename_profile

    say(f"It is now called {rename_profile(name, new_name).name}.")


@command.command()
def delete(
    name: _Name,
    yes: Annotated[bool, typer.Option("--yes", help="Needed, since it cannot be undone.")] = False,
) -> None:
    """Delete a profile with its games and drills. The first is emptied instead."""
    from loveletter.coach.profiles.folders import delete_profile, find_profile

    if not name:
        raise LoveLetterError("name the profile to delete")
    profile = find_profile(name)
    games = counted(len(profile.games.record_names()), "game")
    if not yes:
        raise LoveLetterError(f"this would delete {profile.name}, with {games}: add --yes")
    delete_profile(name)
    say(f"Deleted {profile.name}, with {games}.")


@command.command()
def export(name: _Name, file: _File) -> None:
    """Write a profile to one file, such as ann.json.gz."""
    from loveletter.coach.profiles.archive import exported
    from loveletter.coach.profiles.folders import find_profile

    content, left_out = exported(find_profile(name), with_hidden_cards=True)
    write_atomically(file, content)
    for game in left_out:
        tell(f"note: {game} is left out, as it cannot be read")
    say(f"Wrote {file}.")


@command.command("import")
def import_profile(
    file: _File,
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Instead of the name that it had.")
    ] = None,
) -> None:
    """Make a new profile from an exported one."""
    from loveletter.coach.profiles.archive import MAX_ARCHIVE_BYTES, imported

    profile = imported(read_at_most(file, MAX_ARCHIVE_BYTES + 1), name)
    say(f"Imported {profile.name}, with {counted(len(profile.games.record_names()), 'game')}.")
