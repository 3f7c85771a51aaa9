"""What a profile costs as it grows, and how often a rival who plays by chance is given a tell."""

import argparse
import os
import random
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial

from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.profiles import archive, folders
from loveletter.coach.profiles.games import SavedGames
from loveletter.coach.profiles.progress import reviews_of, standing_of
from loveletter.coach.profiles.rivals import Trial, tells_among, trials_in
from loveletter.engines.solutions import default_solutions
from loveletter.rules import Card, Game, Play, Round

RIVALS, ROUNDS_A_RIVAL = 200, 30


def _seconds(work: Callable[[], object]) -> str:
    started = time.process_time()
    work()
    return f"{time.process_time() - started:.2f} s"


def _sizes(counts: list[int]) -> None:
    match = BotMatch.start(Game(), face_up=(Card.GUARD, Card.PRIEST, Card.HANDMAID), seed=0)
    while not match.is_over:
        match = match.next_round() if match.view.is_over else match.play(match.view.legal_moves[0])
    print(f"A match of {len(match.views)} rounds.\n")
    print("| Matches | Opening progress | Export | Import |\n| --- | --- | --- | --- |")
    for count in counts:
        profile = folders.create_profile(str(count))
        SavedGames(profile).save("0", match)
        reviews_of(profile, default_solutions())
        for path in [*profile.folder.glob("*/0.*")]:
            for number in range(1, count):
                shutil.copy(path, path.with_stem(str(number)))
        print(f"| {count:,} |", " | ".join(_costs(profile)), "|")


def _costs(profile: folders.Profile) -> list[str]:
    files: list[bytes] = []
    return [
        _seconds(lambda: standing_of(reviews_of(profile, default_solutions()))),
        _seconds(lambda: files.append(archive.exported(profile)[0])),
        _seconds(partial(archive.imported, files[0], f"{profile.name} again")),
    ]


def _trials_by_chance(rng: random.Random) -> list[Trial]:
    """Seat 1's, in a round in which everyone plays either card, and then in any way."""
    round, decisions = Round.shuffled(Game(players=3), rng, starter=rng.randrange(3)), []
    while (seat := round.to_move) is not None:
        decisions += [round.view(0)] * (seat == 0)
        plays = [move for move in round.legal_moves if isinstance(move, Play)]
        card = rng.choice(sorted({play.card for play in plays}))
        round = round.apply(rng.choice([play for play in plays if play.card == card]))
    return [trial for seat, trial in trials_in(round.view(0), decisions) if seat == 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, nargs="*", default=[20, 200])
    with tempfile.TemporaryDirectory() as home:
        os.environ["LOVELETTER_HOME"] = home
        _sizes(parser.parse_args().matches)
    rng = random.Random(0)
    alarms = sum(
        bool(tells_among(t for _ in range(ROUNDS_A_RIVAL) for t in _trials_by_chance(rng)))
        for _ in range(RIVALS)
    )
    print(f"\n{alarms} of {RIVALS} rivals get a tell in {ROUNDS_A_RIVAL} rounds played by chance.")


if __name__ == "__main__":
    main()
