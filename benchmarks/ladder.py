"""How often each bot of `loveletter play` wins a round, at a table of `novice` bots.

No rival model contains `novice`, or was tuned on it. Figures that are missing, or that were made
with other tables, are measured and written into the package and the manual, one at a time.
"""

import argparse
import json
import re
from pathlib import Path
from typing import Any

from loveletter.bots import built_in
from loveletter.bots.built_in import Advisor
from loveletter.bots.protocols import Policy
from loveletter.coach.play.ladder import MEASURED, bots_of, key_of, table_behind
from loveletter.engines.sampled.core.lineup import Bot
from loveletter.engines.sampled.solution import CompiledPolicy
from loveletter.engines.solutions import coverage, default_solutions
from loveletter.evaluation import arena
from loveletter.rules import EDITIONS, Game

MANUAL = Path(__file__).parents[1] / "docs/coach.md"
BOTS = ("uniform", "casual", "counting", "table", "advisor")
COMPILED_ROUNDS, EXACT_ROUNDS = 20_000, 10_000


def _measure(game: Game, bot: str, advisor_rounds: int) -> list[float]:
    policy: Policy | None = built_in.BY_NAME.get(bot)
    rounds = COMPILED_ROUNDS
    if policy is None:
        policy = table = default_solutions().for_game(game)
        if bot == "advisor":
            policy, rounds = Advisor(table), advisor_rounds
        elif coverage(game).has_certificate:
            rounds = EXACT_ROUNDS
    seats = [policy, *[CompiledPolicy(Bot.NOVICE)] * (game.players - 1)]
    score = arena.play(game, seats, rounds, seed=0).scores[0]
    return [round(score.win, 4), round(score.standard_error, 4)]


def _write(results: dict[str, dict[str, list[Any]]]) -> None:
    lines = (f" {json.dumps(key)}: {json.dumps(row)}" for key, row in results.items())
    MEASURED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    rows = [["Game, players", *(f"`{bot}`" for bot in BOTS)], ["---"] * (len(BOTS) + 1)]
    for key, row in results.items():
        cells = {
            bot: f"{100 * win:.1f} ± {100 * error:.1f}" for bot, (win, error, _) in row.items()
        }
        rows.append([key.capitalize().replace(" ", ", "), *(cells.get(bot, "") for bot in BOTS)])
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    old = r"\| Game, players \| `uniform` \| `casual`.*\n(\|.*\n)*"
    MANUAL.write_text(re.sub(old, table, MANUAL.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="EDITION:PLAYERS", help="By default, all.")
    parser.add_argument("--bots", nargs="+", default=BOTS, help="Only these.")
    parser.add_argument("--advisor-rounds", type=int, default=600)
    options = parser.parse_args()
    results = json.loads(MEASURED.read_text())
    usual = [(name, n) for name, edition in EDITIONS.items() for n in edition.tokens_to_win]
    for name, players in [each.split(":") for each in options.games] or usual:
        game = Game(name, int(players))
        row = results.setdefault(key_of(game), {})
        offered = bots_of(game, default_solutions())
        row = results[key_of(game)] = {bot: found for bot, found in row.items() if bot in offered}
        for bot in offered:
            table = table_behind(bot, game, default_solutions())
            if bot in row and row[bot][-1] != table:
                del row[bot]
            if bot in options.bots and bot not in row and table is not None:
                row[bot] = [*_measure(game, bot, options.advisor_rounds), table]
            _write(results)


if __name__ == "__main__":
    main()
