"""Writes pinned/ from the installed product: `python -m tests.release.pin`.

Run it only at a release, to add what is new. Whatever it would remove is a broken promise.
"""

import contextlib
import io
import json
import os
import random
import tempfile
from pathlib import Path
from typing import Any

import pyspiel

from loveletter.cli.main import main
from tests.release import names, outputs, playthroughs

FOLDER = Path(__file__).resolve().with_name("pinned")


def pinned(name: str) -> dict[str, Any]:
    return json.loads((FOLDER / f"{name}.json").read_text())


def _write(name: str, entries: dict[str, Any]) -> None:
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    (FOLDER / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _output_of(*arguments: str) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.suppress(SystemExit):
        main(list(arguments))
    return output.getvalue()


def _json_keys() -> dict[str, list[str]]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["LOVELETTER_HOME"] = folder
        outputs.prepare(Path(folder))
        _output_of("solve", "--deck", "2,1,1,0,1,0,0,1", "--face-up", "0", "--out", "small")
        return {run: outputs.keys_of(run, Path("small"), _output_of) for run in outputs.RUNS}


def _histories(name: str) -> list[list[int]]:
    """The shortest and the longest of some random rounds."""
    rng, histories = random.Random(name), []
    for _ in range(30):
        state = pyspiel.load_game(name).new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        histories.append(state.history())
    return [min(histories, key=len), max(histories, key=len)]


if __name__ == "__main__":
    _write("library", names.library())
    _write("commands", names.commands())
    _write("legal-moves", playthroughs.legal_moves())
    _write("openspiel", {n: playthroughs.describe(n, _histories(n)) for n in playthroughs.GAMES})
    _write("json-keys", _json_keys())
