"""The server's log: one line for each event, with the fields given as `extra`."""

import json
import logging
import sys
from datetime import UTC, datetime
from enum import StrEnum

log = logging.getLogger("loveletter_server")

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class LogFormat(StrEnum):
    AUTO = "auto"
    JSON = "json"
    TEXT = "text"


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


def start_logging(form: LogFormat, level: LogLevel) -> None:
    """Log to standard error. `auto` is text on a terminal, and JSON elsewhere."""
    is_text = form is LogFormat.TEXT or (form is LogFormat.AUTO and sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(_Text() if is_text else _Json())
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    log.setLevel(level.upper())


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        entry = {"time": time, "level": record.levelname.lower(), "message": record.getMessage()}
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry | _fields(record), default=str)


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Values are quoted as JSON, so that none can start a line or drive the terminal.
        fields = (f"{key}={json.dumps(v, default=str)}" for key, v in _fields(record).items())
        start = self.formatTime(record, "%H:%M:%S"), f"{record.levelname.lower():7}"
        line = " ".join((*start, record.getMessage(), *fields))
        return f"{line}\n{self.formatException(record.exc_info)}" if record.exc_info else line


def _fields(record: logging.LogRecord) -> dict[str, object]:
    return {
        key: value
        for key, value in vars(record).items()
        if key not in _STANDARD_FIELDS and value is not None
    }
