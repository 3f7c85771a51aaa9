"""`loveletter profile`: all that can be done to a profile as a whole."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loveletter._files import read_at_most, write_atomically
from loveletter.cli import options
from loveletter.cli.output import console, print_json, tell
from loveletter.cli.sessions.dialogue import say
from loveletter.cli.show.layout import grid
from loveletter.coach.wording import counted
from loveletter.errors import LoveLetterError

if TYPE_CHECKING:
    from loveletter.coach.profiles.folders import Profile

command = typer.Typer(no_args_is_help=True, help="Keep each person's games and drills apart.")

_Name = Annotated[str, typer.Argument(metavar="NAME")]
_File = Annotated[Path, typer.Argument(metavar="FILE")]


@command.command("list")
def list_profiles(as_json: options.Json = False) -> None:
    """Show every profile. The first is used unless --profile names another."""
    from loveletter.coach.profiles.folders import all_profiles

    rows = [(p.name, _count(p), str(p.folder)) for p in all_profiles()]
    if as_json:
        return print_json([dict(zip(("name", "games", "folder"), r, strict=True)) for r in rows])
    cells = ((name, f"{games:,}", folder) for name, games, folder in rows)
    return say(grid(("Profile", "Games", "Folder"), cells, words="Folder"))


@command.command()
def create(name: _Name) -> None:
    """Make an empty profile."""
    from loveletter.coach.profiles.folders import create_profile

    if not name:
        raise LoveLetterError("give the profile a name")
    say(f"Made {create_profile(name).name}. Choose it with --profile or LOVELETTER_PROFILE.")


@command.command()
def rename(name: _Name, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")]) -> None:
    """Give a profile another name."""
    from loveletter.coach.profiles.folders import find_profile, rename_profile

    say(f"It is now called {rename_profile(find_profile(name), new_name).name}.")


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
    games = counted(_count(profile), "game")
    if not yes:
        raise LoveLetterError(f"this would delete {profile.name}, with {games}: add --yes")
    delete_profile(profile)
    say(f"Deleted {profile.name}, with {games}.")


@command.command()
def export(name: _Name, file: _File) -> None:
    """Write a profile to one file, such as ann.json.gz."""
    from loveletter.coach.profiles.archive import exported, is_archive
    from loveletter.coach.profiles.folders import find_profile

    if file.exists() and file.stat().st_size and not is_archive(file):
        raise LoveLetterError(f"{file} is there, and is not an exported profile: choose a new file")
    content, left_out = exported(find_profile(name))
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
    from loveletter.coach.profiles.folders import find_profile

    content, first = read_at_most(file, MAX_ARCHIVE_BYTES + 1), find_profile()
    profile = imported(content, name or "", own=None if first.key else first)
    say(f"Imported {profile.name}, with {counted(_count(profile), 'game')}.")


@command.command()
def link(
    name: _Name,
    address: Annotated[
        str, typer.Option(metavar="URL", help="The web app's, as the device reaches it.")
    ] = "http://127.0.0.1:8051/",
    new_key: Annotated[
        bool, typer.Option("--new-key", help="Shut out every browser that has the old link.")
    ] = False,
) -> None:
    """Show the link and the QR code that open a profile in a browser."""
    import segno

    from loveletter.coach.profiles.folders import find_profile, keyed

    url = keyed(find_profile(name), anew=new_key).link(address)
    if console().is_terminal:
        segno.make_qr(url).terminal(compact=True)
    say(url)
    tell("Whoever has this link can open, change and delete the profile.")


def _count(profile: "Profile") -> int:
    from loveletter.coach.profiles.games import SavedGames

    return len(SavedGames(profile).all())
