"""Questions and answers on the terminal, or through a pipe."""

import contextlib
import functools
import io
import sys
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from loveletter.cli.output import console, printable, report_error, say_compiling, tell
from loveletter.errors import LoveLetterError
from loveletter.records.lines import MAX_LINE_LENGTH, decoded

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
    try:
        line = next(_lines_in(sys.stdin.buffer), None)
        if not is_interactive():  # Nothing has echoed it.
            out.print(printable((line or "")[:_MAX_CHARACTERS].strip()), soft_wrap=True)
        if len(line or "") > _MAX_CHARACTERS:
            raise LoveLetterError(f"a line has at most {MAX_LINE_LENGTH} characters")
    except LoveLetterError as error:
        report_error(error)
        sys.exit(2)
    if line is None:
        raise _Quit
    return line


@functools.lru_cache(maxsize=1)
def _lines_in(pipe: io.BufferedIOBase) -> Iterator[str]:
    """Each as soon as it has come, since the writer may be waiting for the answer.

    A short line cannot show its encoding alone, so each batch is read behind the first.
    """
    first, known, noted = b"", 0, ""
    while batch := _whole_lines(pipe):
        text, note = decoded(first + batch)
        if note and not noted:
            tell(f"note: {(noted := note)}")
        yield from io.StringIO(text[known:], newline=None)
        first, known = (first, known) if first else (batch, len(text))


def _whole_lines(pipe: io.BufferedIOBase) -> bytes:
    """It ends at a line break. In UTF-16, which has NULs, that is at an even length."""
    data = pipe.read1(io.DEFAULT_BUFFER_SIZE)
    while not data.endswith((b"\n", b"\n\0")) or (b"\0" in data and len(data) % 2):
        if len(data) > 2 * io.DEFAULT_BUFFER_SIZE or not (more := pipe.read1(1)):
            break
        data += more
    return data
