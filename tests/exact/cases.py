"""The reference values, and ways to make tables for tests."""

import csv
import math
from pathlib import Path

from loveletter.engines.exact import files, solving
from loveletter.engines.exact.core.codec import decode, encode
from loveletter.engines.exact.core.response import bracket_of
from loveletter.engines.exact.core.served import outlook_of
from loveletter.engines.exact.core.strategy import policy_of
from loveletter.engines.exact.core.training import Trainer, rounded, untrained
from loveletter.engines.exact.set_ups import SetUp
from loveletter.rules import Game


def _rows(name):
    lines = (Path(__file__).parents[1] / "cases" / name).read_text().splitlines()
    return list(csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t"))


SMALL_DECKS = _rows("small-decks.tsv")
SET_UPS = _rows("set-ups.tsv")


def small_game(deck, edition="classic", **house_rules):
    return Game(edition, deck=map(int, deck.split(",")), face_up=0, **house_rules)


def small_positions(deck):
    return SetUp(Game(deck=deck, face_up=0), ()).positions()


def write_table(folder, game, effort, face_up=()):
    """Solves one set-up at one rung, and returns the file."""
    set_up = SetUp(game, face_up)
    path = folder / set_up.file_name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(solving.run_job(solving.Job(set_up, effort, None, 1_000_000, math.inf)).table)
    return path


def write_coarse_table(folder, game):
    """After two iterations, on nodes that forget the lead. Returns its certificate."""
    set_up = SetUp(game, ())
    positions = set_up.positions()
    encoded = encode(rounded(Trainer(10_000).refined(untrained(positions), 2.0, 2), 1e-5))
    stored = decode(positions, 0, encoded)
    certificate = bracket_of(stored.graph, policy_of(stored), is_table=True)
    outlook, path = outlook_of(stored, files.measures_of(game)), folder / set_up.file_name
    path.parent.mkdir(parents=True)
    path.write_bytes(files.to_bytes(set_up, encoded, certificate, outlook, 0))
    return certificate
