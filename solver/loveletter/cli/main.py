"""The entry point: gathers the commands, and turns errors into messages."""

import contextlib
import importlib
import io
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
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may be beyond the output's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app()(arguments, prog_name="loveletter")
    except LoveLetterError as error:
        report_error(error)
        sys.exit(2)
    except OSError as error:
        report_error(LoveLetterError(f"{error.filename or 'output'}: {error.strerror or error}"))
        with contextlib.suppress(OSError):  # or Python would try to flush it again
            sys.stdout.close()
        sys.exit(2)
