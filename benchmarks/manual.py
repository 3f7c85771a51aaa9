"""The manual's tables of figures, which the benchmarks write.

A figure is the table between a page's `<!-- figure: NAME -->` and `<!-- end -->`.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from loveletter._files import write_atomically
from loveletter.rules import Game

DOCS = Path(__file__).parents[1] / "docs"
_FIGURE = re.compile(r"(<!-- figure: (\w+) -->\n)(.*?)(<!-- end -->)", re.DOTALL)


def label(game: Game) -> str:
    rules = (f"`ties: {rule}`" for rule in game.house_rules.values())
    bare = ["none face up"] * (not game.face_up and Game(game.edition, game.players).face_up > 0)
    return ", ".join([f"`{game.edition.name}` for {game.players}", *rules, *bare])


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (headings, ["---"] * len(headings), *rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def write_figures(page: str, figures: Mapping[str, str]) -> None:
    def filled(found: re.Match[str]) -> str:
        return f"{found[1]}{figures[found[2]]}\n{found[4]}" if found[2] in figures else found[0]

    path = DOCS / f"{page}.md"
    write_atomically(path, _FIGURE.sub(filled, path.read_text("utf-8")).encode())


def report(page: str, figure: str, name: str, cells: Mapping[str, str]) -> None:
    """Prints cells of one row, by their headings. With WRITE=1 they go into the page too."""
    print(f"{name}: {'; '.join(f'{k.lower()} {v}' for k, v in cells.items() if v)}", flush=True)
    if not os.environ.get("WRITE"):
        return
    text = (DOCS / f"{page}.md").read_text("utf-8")
    (lines,) = (found[3].splitlines() for found in _FIGURE.finditer(text) if found[2] == figure)
    headings, _, *old = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    rows = {row[0]: row for row in old}
    row = rows.setdefault(name, [name, *[""] * len(headings[1:])])
    for heading, cell in cells.items():
        row[headings.index(heading)] = cell
    write_figures(page, {figure: table(headings, rows.values())})


def against_target(figure: str, measure: str, result: str, target: str = "") -> None:
    report("benchmarks", figure, measure, {"Result": result, "Target": target})
