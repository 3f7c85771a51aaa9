"""The entry point: gathers the commands, and turns errors into messages."""

import importlib
import pkgutil
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from loveletter.cli import commands
from loveletter.cli.output import report_error
from loveletter.errors import LoveLetterError


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"loveletter {version('loveletter-solver')}")
        raise typer.Exit


def _root(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A solver and coach for the card game Love Letter."""


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=module.name)
        else:
            app.command(module.name)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    try:
        build_app()(arguments, prog_name="loveletter")
    except LoveLetterError as error:
        report_error(error)
        sys.exit(2)
