"""Works out the bundled crib sheets, and sets a bot that follows each against `casual`.

python -m benchmarks.crib make [EDITION:PLAYERS...]    writes each sheet into the package
python -m benchmarks.crib check [EDITION:PLAYERS...]
"""

import argparse
import json

from benchmarks.manual import report
from loveletter import Game, arena, crib_sheet
from loveletter.coach.crib.sheets import BUNDLED, key_of, work_out_sheet
from loveletter.rules import EDITIONS

# A round has more decisions with more players. One of Premium has more still, with many moves each.
ROUNDS = {"2019 2": 8000, "2019 4": 8000}
SEATS, PREMIUM_ROUNDS, ROUNDS_TO_CHECK = 3600, 300, 4000
EVERY_GAME = [f"{name}:{n}" for name, edition in EDITIONS.items() for n in edition.tokens_to_win]


def make(game: Game, effort: int) -> None:
    usual = PREMIUM_ROUNDS if game.edition.name == "premium" else SEATS // game.players
    sheet = work_out_sheet(game, effort * ROUNDS.get(key_of(game), usual))
    sheets = json.loads(BUNDLED.read_text()) | {key_of(game): sheet.measured}
    lines = (f" {json.dumps(key)}: {json.dumps(sheets[key])}" for key in sorted(sheets))
    BUNDLED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(sheet.title, *(f"{rule.text} {rule.cost}" for rule in sheet.rules), sep="\n  ")


def check(game: Game, effort: int) -> None:
    """The deals are not those from which the sheet was made."""
    cells = {"Even share, %": f"{100 / game.players:.1f}"}
    for name, bot in {"The sheet": crib_sheet(game), "`table`": "table"}.items():
        seats = [bot, *["casual"] * (game.players - 1)]
        score = arena(seats, game, rounds=effort * ROUNDS_TO_CHECK, seed=1).scores[0]
        cells[f"{name} wins, %"] = f"{100 * score.win:.1f} ± {100 * score.standard_error:.1f}"
        cells[f"{name} returns, pp"] = f"{score.return_pp:+.1f} ± {score.return_error_pp:.1f}"
    report("coach", "crib", f"`{game.edition.name}` for {game.players}", cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["make", "check"])
    parser.add_argument("games", nargs="*", metavar="EDITION:PLAYERS", help="By default, all.")
    parser.add_argument("--effort", type=int, default=1, help="Play so many times the rounds.")
    options = parser.parse_args()
    for name, players in (each.split(":") for each in options.games or EVERY_GAME):
        (make if options.job == "make" else check)(Game(name, int(players)), options.effort)


if __name__ == "__main__":
    main()
