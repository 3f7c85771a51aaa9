"""Questions and answers on the terminal, or through a pipe."""

import contextlib
import sys
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from loveletter.cli.output import console, printable, report_error
from loveletter.cli.progress_bar import say_compiling
from loveletter.errors import LoveLetterError
from loveletter.records.lines import MAX_LINE_LENGTH

_UNWRAPPED = 2000  # columns
_MAX_CHARACTERS = 4 * MAX_LINE_LENGTH


class _Quit(Exception):
    """The person has left."""


@contextlib.contextmanager
def dialogue() -> Iterator[None]:
    """A block that `quit`, Ctrl-C or the end of the input leaves quietly."""
    from loveletter.kernels.cache import announcing_compilation

    if is_interactive():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (gives `input` a history and line editing)
    with contextlib.suppress(_Quit, KeyboardInterrupt), announcing_compilation(say_compiling):
        yield


def is_interactive() -> bool:
    return sys.stdin.isatty()


def ask(prompt: str, *, aside: bool = False) -> str:
    """One line. With `aside`, the prompt stays out of a standard output that is not a terminal."""
    if is_interactive() and sys.stdout.isatty():
        try:
            line = input(prompt)
        except (EOFError, KeyboardInterrupt):
            say()
            raise _Quit from None
        except UnicodeDecodeError:
            line = "\ufffd"
    else:
        line = _piped_line(prompt, aside)
    if line.strip().casefold() in ("quit", "q", "exit"):
        raise _Quit
    return line.strip()


def say(*parts: RenderableType, style: str = "") -> None:
    """Each part on a line of its own. Piped text is neither wrapped nor padded."""
    out = console()
    shown = Group(*(Text(printable(p), style) if isinstance(p, str) else p for p in parts or [""]))
    if out.is_terminal:
        out.print(shown)
        return
    out.width = _UNWRAPPED
    with out.capture() as capture:
        out.print(shown)
    sys.stdout.writelines(f"{line.rstrip()}\n" for line in capture.get().splitlines())
    sys.stdout.flush()


@contextlib.contextmanager
def forgiving() -> Iterator[None]:
    """Reports bad input and carries on."""
    try:
        yield
    except LoveLetterError as error:
        report_error(error)


def _piped_line(prompt: str, aside: bool) -> str:
    out = console(stderr=aside)
    out.print(prompt, end="", soft_wrap=True)
    data = sys.stdin.buffer.readline(_MAX_CHARACTERS + 1)
    line = data[:_MAX_CHARACTERS].decode(errors="replace")
    if not is_interactive():  # Nothing has echoed it.
        out.print(printable(line.strip()), soft_wrap=True)
    if len(data) > _MAX_CHARACTERS:
        report_error(LoveLetterError(f"a line has at most {MAX_LINE_LENGTH} characters"))
        sys.exit(2)
    if not data:
        raise _Quit
    return line
