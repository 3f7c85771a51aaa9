"""Regenerates the figures of three pages of the manual, from the tables in use.

    python -m benchmarks.figures [--only solution|strategy|coach]

A figure is whatever stands between a page's `<!-- figure: NAME -->` and `<!-- end -->`.
"""

import argparse
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.coach import Mean, arena_loss_pp, planted_blunders, review_of_bot
from loveletter._files import write_atomically
from loveletter.cli.show import book as pages
from loveletter.cli.show.certificates import bounds, set_up_name
from loveletter.coach.advice.verdicts import Grade
from loveletter.coach.book.openings import opening_book
from loveletter.coach.book.tells import measure_tells
from loveletter.policies import bots
from loveletter.policies.solutions import default_solutions
from loveletter.rules import Game
from loveletter.tables.catalogue import ExactEntry

DOCS = Path(__file__).parent.parent / "docs"
TWO, THREE, FOUR = (Game(players=players) for players in (2, 3, 4))


def solution_figures() -> dict[str, str]:
    entry = _standard_entry()
    whole, set_ups = entry.certificate, entry.set_ups
    worst = max(set_ups, key=lambda each: each.certificate.exploitability_pp)
    nodes = sum(each.nodes for each in set_ups)
    headline = [
        ("Exploitability over the whole game, exact", f"{whole.exploitability_pp:.3f} pp"),
        ("The first player's share under perfect play", "between {} and {}".format(*bounds(whole))),
        (
            "The weakest set-up",
            f"{set_up_name(worst)}: {worst.certificate.exploitability_pp:.3f} pp",
        ),
        (
            "Size",
            f"{len(set_ups)} files, {entry.size / 1e6:.1f} MB, {nodes / 1e6:.1f} million nodes",
        ),
    ]
    rows = (
        (
            set_up_name(each),
            f"{each.probability:.2%}",
            *bounds(each.certificate),
            f"{each.certificate.exploitability_pp:.3f}",
        )
        for each in set_ups
    )
    return {
        "headline": _table(("Measure", "The bundled tables"), headline),
        "set_ups": _table(("Face up", "Chance", "Lower", "Upper", "Exploitability, pp"), rows),
    }


def strategy_figures() -> dict[str, str]:
    books = [opening_book(game, rivals="solver", search=False) for game in (TWO, THREE, FOUR)]
    two, sizes = books[0], [f"{book.game.players} players" for book in books]
    assert two.match_odds
    cards = [dict(pages.cards_chapter(book).rows) for book in books]
    seats = [dict(pages.seats_chapter(book).rows) for book in books]
    tells = [
        (str(game.players), *row)
        for game, rounds in ((TWO, 10_000), (FOUR, 2000))
        for row in pages.tells_chapter(measure_tells(game, rounds)).rows
    ]
    return {
        "seats": _table(("Seat", *sizes), ((s, *(t.get(s, "") for t in seats)) for s in seats[-1])),
        "cards": _table(("Card", *sizes), ((c, *(t[c] for t in cards)) for c in cards[0])),
        "openings": _table(*pages.openings_chapter(two)[1:]),
        "tells": _table(("Players", "Tell", "Plays", "True", "By counting"), tells),
        "match": _table(*pages.odds_chapter(two, two.match_odds)[1:]),
    }


def coach_figures() -> dict[str, str]:
    rows = []
    for game, reviewed, played in ((TWO, 2000, 10_000), (THREE, 100, 30_000)):
        table = default_solutions().for_game(game)
        for name, bot in (("table", table), ("counting", bots.counting), ("uniform", bots.uniform)):
            found = review_of_bot(game, bot, reviewed)
            measured = "0" if bot is table else _mean(arena_loss_pp(game, bot, played))
            errors = f"{found.errors:,} of {found.decisions:,}"
            losses = _mean(found.decision_loss_pp), _mean(found.round_loss_pp), measured
            rows.append((str(game.players), f"`{name}`", errors, *losses))
    losses = ("Loss a decision, pp", "Loss a round, pp", "In the arena, pp")
    planted = [
        (
            kind,
            f"{grades.total():,}",
            f"{sum(count for grade, count in grades.items() if grade.is_error):,}",
            f"{grades[Grade.UNCLEAR]:,}",
            f"{grades[Grade.GOOD] + grades[Grade.BEST] + grades[Grade.FORCED]:,}",
        )
        for kind, grades in planted_blunders(2000).items()
    ]
    return {
        "bots": _table(("Players", "Bot", "Errors", *losses), rows),
        "planted": _table(("Planted move", "Times", "An error", "Unclear", "No error"), planted),
    }


def filled(page: str, figures: dict[str, str]) -> str:
    pattern = re.compile(r"(<!-- figure: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return pattern.sub(lambda found: f"{found[1]}{figures[found[2]]}\n{found[3]}", page)


def _standard_entry() -> ExactEntry:
    return next(each for each in default_solutions().catalogue().exact if each.game == TWO)


def _mean(mean: Mean) -> str:
    return f"{mean.value:z.2f} ± {mean.standard_error:.2f}"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (headings, ["---"] * len(headings), *rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def main() -> None:
    makers = {"solution": solution_figures, "strategy": strategy_figures, "coach": coach_figures}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=makers, help="regenerate just this page")
    only = parser.parse_args().only
    for name in [only] if only else makers:
        figures, path = makers[name](), DOCS / f"{name}.md"
        write_atomically(path, filled(path.read_text("utf-8"), figures).encode())
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
