import json
import subprocess
import sys

FORGED = 'x\n{"message": "forged"}\x1b[2J'


def logged(form):
    program = (
        "from loveletter_server.runtime.logs import *; import sys;"
        f"start_logging(LogFormat({form!r}), LogLevel.INFO);"
        "log.info('event', extra={'cause': sys.argv[1]}); log.debug('hidden')"
    )
    command = [sys.executable, "-c", program, FORGED]
    return subprocess.run(command, check=True, capture_output=True, text=True).stderr


def test_off_a_terminal_each_event_is_one_json_object():
    entry = json.loads(logged("auto"))
    assert list(entry) == ["time", "level", "message", "cause"]
    assert entry["cause"] == FORGED


def test_a_value_cannot_start_a_line_or_drive_the_terminal():
    (line,) = logged("text").splitlines()
    assert line.isprintable()
    assert "event cause=" in line
