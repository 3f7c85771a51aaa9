"""How often each bot of `loveletter play` wins a round, at a table of `novice` bots.

No rival model contains `novice`, or was tuned on it. The results replace those in the package, and
are printed as the manual's table.
"""

import argparse
import json

from loveletter.coach.play.ladder import MEASURED, key_of, ladder
from loveletter.evaluation import arena
from loveletter.policies import bots
from loveletter.policies.advisor import Advisor
from loveletter.policies.compiled import CompiledPolicy
from loveletter.policies.coverage import coverage
from loveletter.policies.protocols import Policy
from loveletter.policies.solutions import default_solutions
from loveletter.rules import Game
from loveletter.sampled import Bot

COMPILED_ROUNDS, EXACT_ROUNDS = 100_000, 10_000


def _measure(game: Game, bot: str, advisor_rounds: int) -> list[float]:
    table = default_solutions().for_game(game)
    policies: dict[str, Policy] = {**bots.BY_NAME, "table": table, "advisor": Advisor(table)}
    table_rounds = EXACT_ROUNDS if coverage(game).engine == "exact" else COMPILED_ROUNDS
    slow = {"advisor": advisor_rounds, "table": table_rounds}
    seats = [policies[bot], *[CompiledPolicy(Bot.NOVICE)] * (game.players - 1)]
    score = arena.play(game, seats, slow.get(bot, COMPILED_ROUNDS), seed=0).scores[0]
    return [round(score.win, 4), round(score.standard_error, 4)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="EDITION:PLAYERS")
    parser.add_argument("--bots", nargs="+", help="Only these.")
    parser.add_argument("--advisor-rounds", type=int, default=600)
    options = parser.parse_args()
    results = json.loads(MEASURED.read_text())
    for edition, players in (name.split(":") for name in options.games):
        game = Game(edition, int(players))
        for bot in options.bots or [rung.bot for rung in ladder(game)]:
            results.setdefault(key_of(game), {})[bot] = _measure(game, bot, options.advisor_rounds)
            lines = (f" {json.dumps(key)}: {json.dumps(row)}" for key, row in results.items())
            MEASURED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    columns = ("uniform", "casual", "counting", "table", "advisor")
    print("| Game, players |", " | ".join(f"`{bot}`" for bot in columns), "|")
    print("| --- " * (len(columns) + 1) + "|")
    for key, row in results.items():
        cells = (
            f"{100 * row[b][0]:.1f} ± {100 * row[b][1]:.1f}" if b in row else "" for b in columns
        )
        print(f"| {key.capitalize().replace(' ', ', ')} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
