"""`loveletter tables list` and `loveletter tables verify`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Table

from loveletter.cli import options
from loveletter.cli.output import console, print_json, progress_bar, report_error
from loveletter.cli.show.certificates import (
    bounds,
    bracket_json,
    error_text,
    set_up_json,
    set_up_name,
)
from loveletter.rules import Game

if TYPE_CHECKING:
    from loveletter.engines.catalogue import Catalogue, ExactEntry

command = typer.Typer(no_args_is_help=True, help="List or check the stored tables.")


@command.command("list")
def list_tables(
    set_ups: Annotated[bool, typer.Option("--set-ups", help="Show each set-up too.")] = False,
    tables: options.Tables = None,
    as_json: options.Json = False,
) -> None:
    """Show the games that have tables, with the certificates that the files state."""
    from loveletter.engines.solutions import Solutions

    catalogue = Solutions(tables).catalogue()
    if as_json:
        print_json(_catalogue_json(catalogue))
        return
    console().print(_games(catalogue))
    for entry in catalogue.exact if set_ups else ():
        console().print(f"\n{_name(entry.game)}", _set_ups(entry), sep="\n")
    for error in catalogue.damaged:
        report_error(error)


@command.command()
def verify(tables: options.Tables = None, as_json: options.Json = False) -> None:
    """Check each file's checksum and structure. `exploitability` recomputes the certificates."""
    from loveletter.engines.catalogue import verify_all
    from loveletter.engines.store import Store

    with progress_bar("Verifying") as update:
        errors = verify_all(Store.at(tables), lambda done, total: update(done, total, ""))
    damaged = [error for error in errors.values() if error]
    if as_json:
        print_json({"files": len(errors), "damaged": [str(error) for error in damaged]})
    else:
        for error in damaged:
            report_error(error)
        console().print(f"{len(errors) - len(damaged)} of {len(errors)} tables are sound.")
    if damaged:
        raise typer.Exit(1)


def _catalogue_json(catalogue: "Catalogue") -> dict[str, Any]:
    exact = [
        _game_json(entry.game)
        | {"engine": "exact", "size": entry.size}
        | bracket_json(entry.certificate, entry.exact)
        | {"set_ups": [set_up_json(each) for each in entry.set_ups]}
        for entry in catalogue.exact
    ]
    sampled = [
        _game_json(entry.game)
        | {"engine": "sampled", "size": entry.size, "rounds": entry.rounds, "digest": entry.digest}
        for entry in catalogue.sampled
    ]
    return {"games": exact + sampled, "damaged": [str(error) for error in catalogue.damaged]}


def _game_json(game: Game) -> dict[str, Any]:
    shape = {"players": game.players, "deck": game.deck, "face_up": game.face_up}
    return {"edition": game.edition.name} | shape | game.house_rules


def _games(catalogue: "Catalogue") -> Table:
    from loveletter.engines.exact import set_ups_of

    table = Table("Game", "Engine", "Tables", "MB", "Exploitability", box=None, pad_edge=False)
    for entry in catalogue.exact:
        count, whole = f"{len(entry.set_ups)} of {len(set_ups_of(entry.game))}", entry.certificate
        certified = f"{error_text(whole, entry.exact)} pp" if whole else "incomplete"
        table.add_row(_name(entry.game), "exact", count, f"{entry.size / 1e6:.1f}", certified)
    for each in catalogue.sampled:
        table.add_row(_name(each.game), "sampled", "1", f"{each.size / 1e6:.1f}", "no certificate")
    return table


def _set_ups(entry: "ExactEntry") -> Table:
    table = Table("Face up", "Chance", "Lower", "Upper", "pp", "Nodes", box=None, pad_edge=False)
    for each in entry.set_ups:
        error = error_text(each.certificate, each.exact)
        chance, nodes = f"{each.probability:.2%}", f"{each.nodes:,}"
        table.add_row(set_up_name(each), chance, *bounds(each.certificate), error, nodes)
    return table


def _name(game: Game) -> str:
    usual = Game(game.edition, game.players)
    parts = [f"{game.edition.name}, {game.players} players"]
    parts += [f"deck {','.join(map(str, game.deck))}"] * (game.deck != usual.deck)
    parts += [f"{game.face_up or 'none'} face up"] * (game.face_up != usual.face_up)
    parts += [f"{name}: {rule}" for name, rule in game.house_rules.items()]
    return ", ".join(parts)
