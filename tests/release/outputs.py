"""A run of every command that has `--json`, and the keys that it prints."""

import json
import shlex
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).parents[2]
_SMALL = "--deck 2,1,1,0,1,0,0,1 --face-up none"
_BLUNDER = """
face up: Guard, Priest, Handmaid
Ann holds Priest
Ann draws Guard
Ann plays Priest on Bo
Bo shows King
Bo plays Guard on Ann naming Baron
Ann draws Baron
Ann plays Baron on Bo
"""
_RECORDS = {
    "first.txt": _BLUNDER,
    "second.txt": _BLUNDER,
    "two.txt": "face up: Guard, Priest, Handmaid\nAnn holds Priest\nAnn draws Guard",
    "three.txt": "players: Ann, Bo, Cy\nAnn holds Priest\nAnn draws Handmaid",
    "played.txt": "players: Ann, Bo, Cy\nAnn holds Priest\nAnn draws Handmaid\nAnn plays Handmaid",
    "tie.txt": "players: Ann, Bo, Cy\nAnn plays Baron on Bo\nBo plays Handmaid",
}
RUNS = [
    "advise two.txt",
    "advise three.txt",
    "arena counting uniform --rounds 4",
    "arena counting uniform --matches 4",
    f"book {_SMALL} --tables TABLES",
    f"book {_SMALL} --tables TABLES --score 1,2",
    "book --face-up Guard,Priest,Handmaid --tells 20",
    "crib",
    "drill",
    f"exploitability {_SMALL} --policy uniform",
    "exploitability --players 3 --effort 0.001 --seed 1",
    "export rounds.jsonl --players 3 --rounds 1 --no-values",
    "profile list",
    "progress",
    "ranges two.txt",
    "ranges three.txt",
    "replay first.txt",
    "replay three.txt",
    "replay tie.txt",
    "review first.txt second.txt",
    "review played.txt",
    "rivals",
    f"solve {_SMALL} --out solved",
    "solve --players 3 --rounds 1 --workers 1 --out trained",
    "tables list",
    "tables verify --tables TABLES",
]


def prepare(folder: Path) -> None:
    """Writes what the runs read. `folder` must be the current one, and `LOVELETTER_HOME`."""
    for name, text in _RECORDS.items():
        (folder / name).write_text(text)
    shutil.copy(_ROOT / "tests/coach/samples/drills-1.json", folder / "drills.json")
    (folder / "games").mkdir()
    (folder / "games/followed.txt").write_text(f"me: Ann{_BLUNDER}")


def keys_of(run: str, tables: Path, output_of: Callable[..., str]) -> list[str]:
    arguments = [str(tables) if word == "TABLES" else word for word in shlex.split(run)]
    if run == "review played.txt":  # Some of its keys appear only where the advice mixes.
        arguments.append("--no-search")
    return sorted(set(keys_in(json.loads(output_of(*arguments, "--json")))))


def keys_in(value: Any, path: str = "") -> Iterator[str]:
    """The path and type of each value. Players' and cards' names count as one key, `*`."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield (below := f"{path}.{'*' if key[0].isupper() else key}")
            yield from keys_in(inner, below)
    elif isinstance(value, list):
        for inner in value:
            yield from keys_in(inner, f"{path}[]")
    elif value is not None:
        yield f"{path}: " + {str: "text", bool: "boolean"}.get(type(value), "number")
