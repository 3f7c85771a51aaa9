"""Writers that share a data folder, each of which is killed at a random step of its work.

It runs in a process of its own, which has no threads and so can fork them cheaply.
"""

import contextlib
import os
import random
import signal
import sys
from dataclasses import replace
from itertools import islice

from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.profiles import archive, folders
from loveletter.coach.profiles.games import MovedOnError, SavedGames
from loveletter.coach.storage import home
from loveletter.errors import LoveLetterError
from loveletter.rules import Game
from tests.coach.games import SAMPLES, THROWN_AWAY

WAVES, WRITERS = 30, 3
ARCHIVE = (SAMPLES / "profile-1.json").read_bytes()


def _stops():
    match = BotMatch.start(Game(players=3), rivals="uniform", seed=1)
    while True:
        yield match
        match = match.next_round() if match.view.is_over else match.play(match.view.legal_moves[0])


STOPS = [*islice(_stops(), 5)]


def act(rng, say):
    """`say` notes what has been done for certain."""
    saved, word = SavedGames(), f"{rng.getrandbits(48):x}"
    match rng.choice(["line", "line", "move", "move", "answer", "import", "delete", "delete"]):
        case "line":
            text = saved.find("shared").text
            with contextlib.suppress(MovedOnError):
                saved.save_record("shared", f"{text}# {word}\n", after=text, steps=word.encode())
                say("line", word)
        case "move":
            name = rng.choice("ab")
            with contextlib.suppress(LoveLetterError):  # Another writer got there first.
                if not saved.find(name):
                    saved.save(name, STOPS[0])
                elif (match := saved.load(name)) == STOPS[-1]:
                    saved.delete(name)
                else:
                    saved.save(name, STOPS[STOPS.index(match) + 1], after=match)
        case "answer":
            saved.profile.change_drills(lambda old: replace(old, receipts=(*old.receipts, word)))
            say("answer", word)
        case "import":
            archive.imported(ARCHIVE, word)
        case "delete":
            with contextlib.suppress(IndexError, folders.NoProfileError):
                folders.delete_profile(profile := folders.all_profiles()[1])
                say("deleted", profile.id)


def write_until_killed(rng):
    steps = iter(range(rng.randrange(1, 90)))

    def before(event, arguments):
        is_write = event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.utime")
        if (is_write or (event == "open" and arguments[1] == "x")) and next(steps, None) is None:
            os.write(1, b"killed %d\n" % (home() / ".changing/plan").exists())
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(before)
    while True:
        act(rng, lambda *words: os.write(1, f"{' '.join(words)}\n".encode()))


def check_whole():
    first, *others = folders.all_profiles()
    for game in SavedGames(first).all():
        if game.name == "shared":
            assert game.text == THROWN_AWAY or game.text.endswith(f"# {game.steps.decode()}\n")
        else:
            assert game.games.path(game.name).read_text() == game.games.load(game.name).record
    for profile in others:
        assert {game.name for game in SavedGames(profile).all()} == {"duel", "monday"}
        assert profile.drills().total.answered == 1
    assert {path.name for path in home().glob("profiles/*")} == {each.id for each in others}
    assert not [*home().rglob(".changing"), *home().rglob("*.partial")]


if __name__ == "__main__":
    SavedGames().save_record("shared", THROWN_AWAY)
    for wave in range(WAVES):
        for writer in range(WRITERS):
            if not os.fork():
                write_until_killed(random.Random(f"{sys.argv[1]} {wave} {writer}"))
        assert [os.wait()[1] for _ in range(WRITERS)] == [signal.SIGKILL] * WRITERS
        check_whole()
