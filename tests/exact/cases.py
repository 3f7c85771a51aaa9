"""The reference values, and ways to make tables for tests."""

import csv
import math
from pathlib import Path

from loveletter.rules import Game
from loveletter.solving import job
from loveletter.tables.exact import SetUp


def _rows(name):
    lines = (Path(__file__).parents[1] / "cases" / name).read_text().splitlines()
    return list(csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t"))


SMALL_DECKS = _rows("small-decks.tsv")
SET_UPS = _rows("set-ups.tsv")


def small_game(deck):
    return Game(deck=map(int, deck.split(",")), face_up=0)


def write_table(folder, game, effort, face_up=()):
    """Solves one set-up at one rung, and returns the file."""
    set_up = SetUp(game, face_up)
    path = folder / set_up.file_name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(job.run(job.Job(set_up, effort, None, 1_000_000, math.inf)).table)
    return path
