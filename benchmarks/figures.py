"""Regenerates the figures of three pages of the manual, from the tables in use.

python -m benchmarks.figures [--only solution|strategy|coach]
"""

import argparse
import math
import statistics
from collections.abc import Sequence
from itertools import chain

from benchmarks.coach import Mean, arena_loss_pp, planted_blunders, review_of_bot
from benchmarks.manual import table, write_figures
from benchmarks.strategy import Rate, aiming_at_the_leader, habits_of
from loveletter.bots import built_in
from loveletter.cli.show import book as pages
from loveletter.cli.show.certificates import bounds, error_text, set_up_name
from loveletter.coach.advice.verdicts import Grade
from loveletter.coach.book.openings import Book, measure_tells
from loveletter.coach.book.shelf import book_for
from loveletter.engines.catalogue import ExactEntry
from loveletter.engines.solutions import default_solutions
from loveletter.rules import EDITIONS, Edition, Game

TWO, THREE, FOUR = (Game(players=players) for players in (2, 3, 4))

_HEADLINE = (
    "Two players",
    "Exploitability",
    "Weakest set-up",
    "The first player's share",
    "MB",
    "Million nodes",
)
_ROUNDS, _POSITIONS = 1500, 50
_SIZES = {"2019": (3, 4), "premium": (5,)}
"""The guide's table sizes, where they are not two to four."""
_STUDIED = (THREE, *(Game(each, max(4, each.usual_players)) for each in EDITIONS.values()))
_AIMS = {
    "known": "Their card is known",
    "has seen yours": "They have seen yours",
    "has played": "They have played",
    "next": "They play next",
}


def solution_figures() -> dict[str, str]:
    entries = [each for each in default_solutions().catalogue().exact if each.certificate]
    entries.sort(key=lambda each: (-each.game.face_up, each.game != TWO))
    set_ups = entries[0].set_ups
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
        "headline": table(_HEADLINE, map(_headline, entries)),
        "set_ups": table(("Face up", "Chance", "Lower", "Upper", "Exploitability, pp"), rows),
    }


def _headline(entry: ExactEntry) -> tuple[str, ...]:
    game, whole = entry.game, entry.certificate
    assert whole
    worst = max(each.certificate.exploitability_pp for each in entry.set_ups)
    name = [f"`{game.edition.name}`", *(f"`ties: {rule}`" for rule in game.house_rules.values())]
    return (
        ", ".join(name + ["none face up"] * (not game.face_up)),
        f"{error_text(whole, entry.exact, 3)} pp",
        f"{worst:.3f} pp" if game.face_up else "",
        "between {} and {}".format(*bounds(whole)),
        f"{entry.size / 1e6:.1f}",
        f"{sum(each.nodes for each in entry.set_ups) / 1e6:.1f}",
    )


def strategy_figures() -> dict[str, str]:
    books = {name: [*map(book_for, _sizes(edition))] for name, edition in EDITIONS.items()}
    two = books["classic"][0]
    assert two.match_odds
    seats = [
        (*_named(book.game), f"{1 / book.game.players:.1%}", *map(pages.share_text, ends))
        for book in chain(*books.values())
        for ends in [(book.seats[0], book.seats[-1])]
    ]
    return {
        "seats": table(("Edition", "Players", "Even share", "Starter", "Last seat"), seats),
        **{f"cards_{name}": _cards_table(shelf) for name, shelf in books.items()},
        "openings": table(*pages.openings_chapter(two)[1:]),
        "tells": table(*pages.tells_chapter(measure_tells(TWO, 4000))[1:]),
        "match": table(*pages.odds_chapter(two, two.match_odds)[1:]),
        **_habit_figures(),
    }


def _cards_table(books: Sequence[Book]) -> str:
    """The starter's share by the card dealt, and how often the advice opens with that card."""
    rows = []
    for card in books[0].cards:
        cells = []
        for book in books:
            pairs = [o for o in book.openings if o.hand.count(card) == 1 and o.moves]
            played = [
                sum(p for m, _, p in o.moves if getattr(m, "card", None) == card) for o in pairs
            ]
            often = statistics.fmean(played, [opening.chance for opening in pairs])
            cells.append(f"{pages.share_text(book.cards[card])} ({often:.0%})")
        rows.append((card, *cells))
    return table(("Card", *(f"{book.game.players} players" for book in books)), rows)


def _habit_figures() -> dict[str, str]:
    habits = {game: habits_of(game, _ROUNDS) for game in _STUDIED}
    aims = [
        (*_named(game), *(_rate(found[name], against_chance=True) for name in _AIMS))
        for game, found in habits.items()
    ]
    leaders = [
        (*_named(game), *map(_rate, aiming_at_the_leader(game, _POSITIONS))) for game in (FOUR,)
    ]
    ends = [
        (
            *_named(game),
            _rate(found["showdown"]),
            *(_mean(Mean(*found[name][:2])) for name in ("shown", "winning value", "other tokens")),
            *(_rate(found[name]) for name in ("higher, earlier", "higher, last turn")),
        )
        for game, found in habits.items()
    ]
    showdowns = ("Showdowns", "Players in them", "Winning value", "Tokens from cards")
    keeps = ("Keeps the higher card: earlier", "On the last turn")
    return {
        "aims": table(("Edition", "Players", *_AIMS.values()), aims),
        "leader": table(("Edition", "Players", "At no score", "One token short"), leaders),
        "endgame": table(("Edition", "Players", *showdowns, *keeps), ends),
    }


def _sizes(edition: Edition) -> list[Game]:
    return [Game(edition, size) for size in _SIZES.get(edition.name, (2, 3, 4))]


def _named(game: Game) -> tuple[str, str]:
    return f"`{game.edition.name}`", str(game.players)


def _rate(found: Rate, *, against_chance: bool = False) -> str:
    chance = f" ({found.by_chance:.0%})" * against_chance
    return f"{found.value:.0%} ± {math.ceil(100 * found.standard_error)}{chance}"


def coach_figures() -> dict[str, str]:
    rows = []
    for game, reviewed, played in ((TWO, 2000, 10_000), (THREE, 100, 30_000)):
        solution = default_solutions().for_game(game)
        for name, bot in (
            ("table", solution),
            ("counting", built_in.counting),
            ("uniform", built_in.uniform),
        ):
            found = review_of_bot(game, bot, reviewed)
            measured = "0" if bot is solution else _mean(arena_loss_pp(game, bot, played))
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
        "bots": table(("Players", "Bot", "Errors", *losses), rows),
        "planted": table(("Planted move", "Times", "An error", "Unclear", "No error"), planted),
    }


def _mean(mean: Mean) -> str:
    return f"{mean.value:z.2f} ± {mean.standard_error:.2f}"


def main() -> None:
    makers = {"solution": solution_figures, "strategy": strategy_figures, "coach": coach_figures}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=makers, help="regenerate just this page")
    only = parser.parse_args().only
    for name in [only] if only else makers:
        write_figures(name, makers[name]())
        print(f"Wrote docs/{name}.md")


if __name__ == "__main__":
    main()
