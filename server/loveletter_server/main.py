"""The `loveletter-server` command: its options, and its signals."""

import contextlib
import ctypes
import gc
import os
import platform
import signal
import sys
import time
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from loveletter.errors import LoveLetterError
from loveletter_server.phone import fresh_token, invite, local_host
from loveletter_server.runtime.logs import LogFormat, LogLevel, log, start_logging
from loveletter_server.runtime.settings import (
    DEFAULT_GRPC,
    DEFAULT_HTTP,
    Address,
    Limits,
    Security,
    Settings,
    Tls,
    read_origin,
    read_token,
)

_M_MMAP_THRESHOLD, _LARGE_BYTES = -3, 1 << 19
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_DAY = 86_400
_SECURITY, _LIMITS, _OPERATION = "Security", "Limits", "Operation"


def _option(metavar: str, text: str, panel: str | None = None, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=panel, **more)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"loveletter-server {version('loveletter-solver')}")
        raise typer.Exit


def _command(
    grpc: Annotated[str, _option("HOST:PORT", "Where to serve gRPC.")] = DEFAULT_GRPC,
    http: Annotated[
        str | None,
        _option("HOST:PORT", "Where to serve the web app, or `off`.", show_default=DEFAULT_HTTP),
    ] = None,
    phone: Annotated[
        bool,
        typer.Option(
            "--phone",
            help="Serve the web app on the local network, with a QR code that signs a phone in.",
        ),
    ] = False,
    tables: Annotated[
        Path | None, _option("DIR", "Serve only these tables, not your own and the bundled ones.")
    ] = None,
    tls_cert: Annotated[Path | None, _option("FILE", "A PEM certificate chain.", _SECURITY)] = None,
    tls_key: Annotated[Path | None, _option("FILE", "Its private key.", _SECURITY)] = None,
    token_file: Annotated[
        Path | None,
        _option("FILE", "Holds the bearer token, unless LOVELETTER_TOKEN does.", _SECURITY),
    ] = None,
    http_host: Annotated[
        list[str] | None,
        _option("NAME", "A host name by which the web app may be reached.", _SECURITY),
    ] = None,
    http_origin: Annotated[
        list[str] | None,
        _option("ORIGIN", "A site whose pages may call the JSON routes.", _SECURITY),
    ] = None,
    allow_insecure: Annotated[
        bool,
        typer.Option(
            "--allow-insecure",
            help="Listen beyond loopback even without TLS and a token.",
            rich_help_panel=_SECURITY,
        ),
    ] = False,
    max_calls: Annotated[
        int, _option("N", "Calls in flight.", _LIMITS, min=1, max=1024)
    ] = Limits.calls,
    max_slow_calls: Annotated[
        int | None,
        _option("N", "Those that sample or search.", _LIMITS, min=1, show_default="a quarter"),
    ] = None,
    slow_threads: Annotated[
        int | None,
        _option("N", "Slow calls running.", _LIMITS, min=1, show_default="processors less one"),
    ] = None,
    max_batch: Annotated[
        int, _option("N", "Requests in a batch.", _LIMITS, min=1, max=500)
    ] = Limits.batch,
    max_jobs: Annotated[
        int, _option("N", "Exploitability jobs running.", _LIMITS, min=1, max=256)
    ] = Limits.jobs,
    max_queued_jobs: Annotated[
        int, _option("N", "Jobs waiting.", _LIMITS, min=0, max=256)
    ] = Limits.queued_jobs,
    max_job_seconds: Annotated[
        int, _option("S", "How long a job may run.", _LIMITS, min=1, max=30 * _DAY)
    ] = Limits.job_seconds,
    cache_mb: Annotated[
        int | None,
        _option("N", "Memory for tables.", _LIMITS, min=1, show_default="all the bundled ones"),
    ] = None,
    metrics: Annotated[
        str | None, _option("HOST:PORT", "Where to serve Prometheus metrics.", _OPERATION)
    ] = None,
    drain_seconds: Annotated[
        int,
        _option("S", "On SIGTERM, how long to go on taking calls.", _OPERATION, min=0, max=_DAY),
    ] = Settings.drain_seconds,
    grace_seconds: Annotated[
        int, _option("S", "Then, how long calls have to finish.", _OPERATION, min=0, max=_DAY)
    ] = Settings.grace_seconds,
    log_format: Annotated[
        LogFormat, _option("auto|json|text", "auto is text on a terminal.", _OPERATION)
    ] = LogFormat.AUTO,
    log_level: Annotated[
        LogLevel, _option("LEVEL", "debug (every call), info, warning or error.", _OPERATION)
    ] = LogLevel.INFO,
    _: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_show_version,
            is_eager=True,
            allow_from_autoenv=False,
            help="Show the version.",
        ),
    ] = False,
) -> None:
    """Serve Love Letter advice over gRPC, and the coach as a web app."""
    start_logging(log_format, log_level)
    if (tls_cert is None) != (tls_key is None):
        raise LoveLetterError("--tls-cert and --tls-key go together")
    security = Security(
        Tls(tls_cert, tls_key) if tls_cert and tls_key else None,
        read_token(token_file) if token_file else os.environ.get("LOVELETTER_TOKEN"),
        allow_insecure,
    )
    if phone:
        if http == "off":
            raise LoveLetterError("--phone serves the web app, so it cannot go with --http off")
        security = replace(security, token=security.token or fresh_token())
        for address in filter(None, (grpc, metrics)):  # The risk is accepted for the web app alone.
            security.check(Address.parse(address))
        security = replace(security, allow_insecure=True)
    settings = Settings(
        grpc=Address.parse(grpc),
        metrics=Address.parse(metrics) if metrics else None,
        tables=tables,
        cache_mb=cache_mb,
        security=security,
        limits=Limits(
            max_calls,
            max_batch,
            max_jobs,
            max_queued_jobs,
            max_job_seconds,
            max_slow_calls,
            slow_threads,
        ),
        drain_seconds=drain_seconds,
        grace_seconds=grace_seconds,
        http=_web_address(http, phone),
        http_hosts=tuple(http_host or ()),
        http_origins=tuple(map(read_origin, http_origin or ())),
    )
    _release_large_blocks_when_freed()
    _serve_until_signalled(settings, phone)


def _release_large_blocks_when_freed() -> None:
    """Otherwise glibc keeps the scratch space of a table's loading, for each thread that loads."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)


def _web_address(option: str | None, for_phone: bool) -> Address | None:
    """A default that is taken must not stop someone who came for gRPC."""
    if option is not None:
        return None if option == "off" else Address.parse(option)
    address = Address.parse(DEFAULT_HTTP)
    if for_phone:
        address = address._replace(host=local_host())
    try:
        address.listen("--http").close()
    except LoveLetterError as error:
        log.warning("the web app takes another port", extra={"cause": str(error)})
        return address._replace(port=0)
    return address


def _serve_until_signalled(settings: Settings, for_phone: bool) -> None:
    """The first signal drains the server, and a second ends it at once."""
    is_signalled = False

    def stop(*_: object) -> None:
        nonlocal is_signalled
        is_signalled = True
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        raise KeyboardInterrupt

    with contextlib.suppress(KeyboardInterrupt):
        for number in _STOP_SIGNALS:
            signal.signal(number, stop)
        from loveletter_server.server import Server  # It loads Numba, which --help must not.

        with Server(settings) as server:
            server.warm_up()
            if server.url and for_phone:
                invite(server.url, settings.security.token or "")
            elif server.url:
                typer.echo(f"The coach is at {server.url}")
            gc.freeze()  # Numba's many objects would make each full collection a long pause.
            # The flag is for an interrupt that one of the compiler's callbacks swallowed.
            while not is_signalled:
                time.sleep(1)


def main(arguments: list[str] | None = None) -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(_command)
    try:
        app(arguments, prog_name="loveletter-server", auto_envvar_prefix="LOVELETTER")
    except LoveLetterError as error:
        log.error("cannot start", extra={"cause": str(error)})
        sys.exit(2)
    except Exception:
        log.exception("the server failed unexpectedly")
        sys.exit(1)
