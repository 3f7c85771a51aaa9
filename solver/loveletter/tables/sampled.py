"""The sampled engine's files: a table, and the checkpoint from which its training goes on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from loveletter._files import write_atomically
from loveletter.kernels.rows import WIDTH, Floats
from loveletter.rules import Game, RuleError
from loveletter.sampled import MOMENTS, ROWS, Learner
from loveletter.tables import container
from loveletter.tables.container import Contents, TableError
from loveletter.tables.store import SUFFIX, Store

VERSION = 1
_TABLE, _CHECKPOINT = "sampled table", "sampled checkpoint"
_LEARNER_ARRAYS = ("weights", "average", "momentum", "moments")
_LARGEST_WEIGHT = 1e4  # far above what training gives, and too small for any sum to overflow
_LARGEST_SLOPE = 1e9


@dataclass(frozen=True, eq=False)
class SampledTable:
    game: Game
    weights: Floats
    rounds: int
    """Played in training."""
    digest: str
    size: int


def file_name(game: Game) -> str:
    """Within a folder of tables: the edition, the players, the deck and the cards face up."""
    deck = "".join(map(str, game.deck))
    return f"sampled/{game.edition.name}-{game.players}p-{deck}-{game.face_up}up{SUFFIX}"


def checkpoint_name(game: Game) -> str:
    return file_name(game).removesuffix(SUFFIX) + ".checkpoint"


def find(store: Store, game: Game) -> SampledTable:
    """The longest trained of the store's tables for a game."""
    tables = [read(path, game) for path in store.find(file_name(game))]
    if not tables:
        raise store.missing(game)
    return max(tables, key=lambda table: table.rounds)


def read(path: Path, game: Game | None = None) -> SampledTable:
    """With a `game`, refuses the table of any other."""
    contents = container.read(path, _TABLE, VERSION)
    weights = _numbers(contents, "weights", np.float16, _LARGEST_WEIGHT)
    rounds = _count(contents, "rounds")
    return SampledTable(_game(contents, game), weights, rounds, contents.digest, contents.size)


def write(path: Path, game: Game, weights: Floats, rounds: int) -> None:
    header, arrays = _header(game, rounds), {"weights": weights.astype(np.float16)}
    write_atomically(path, container.pack(_TABLE, VERSION, header, arrays))


def read_checkpoint(path: Path, game: Game) -> Learner:
    contents = container.read(path, _CHECKPOINT, VERSION)
    _game(contents, game)
    weights = _numbers(contents, "weights", np.float32, _LARGEST_WEIGHT)
    average = _numbers(contents, "average", np.float32, _LARGEST_WEIGHT)
    momentum = _numbers(contents, "momentum", np.float32, _LARGEST_SLOPE)
    moments = _numbers(contents, "moments", np.float32, _LARGEST_SLOPE**2, (MOMENTS,))
    counts = _count(contents, "rounds"), _count(contents, "moves")
    return Learner(weights, average, momentum, moments, *counts)


def write_checkpoint(path: Path, game: Game, learner: Learner) -> None:
    header = {**_header(game, learner.rounds), "moves": learner.moves}
    arrays = {name: getattr(learner, name) for name in _LEARNER_ARRAYS}
    write_atomically(path, container.pack(_CHECKPOINT, VERSION, header, arrays, preset=0))


def _header(game: Game, rounds: int) -> dict[str, Any]:
    parameters = {"players": game.players, "deck": game.deck, "face_up": game.face_up}
    return {"edition": game.edition.name, **parameters, "rounds": rounds}


def _game(contents: Contents, expected: Game | None) -> Game:
    edition, deck = contents.header.get("edition"), contents.header.get("deck")
    if not (isinstance(edition, str) and isinstance(deck, list)):
        raise contents.damaged("it does not say which game it is for")
    if not all(type(copies) is int for copies in deck):
        raise contents.damaged("its deck is not a list of counts")
    try:
        game = Game(edition, _count(contents, "players"), deck, _count(contents, "face_up"))
    except RuleError as error:
        raise contents.damaged(str(error)) from None
    if expected not in (None, game):
        raise TableError(f"{contents.name} is for another game, and belongs at {file_name(game)}")
    return game


def _count(contents: Contents, key: str) -> int:
    count = contents.header.get(key)
    if type(count) is not int or not 0 <= count < 2**62:
        raise contents.damaged(f"its {key} is not a count")
    return count


def _numbers(
    contents: Contents, name: str, dtype: type, limit: float, shape: tuple[int, ...] = (ROWS, WIDTH)
) -> Floats:
    numbers = contents.array(name, dtype).astype(np.float32)
    if numbers.shape != shape:
        raise contents.damaged(f"its array {name} has the wrong shape")
    if not (np.abs(numbers) <= limit).all():
        raise contents.damaged(f"its array {name} has numbers out of range")
    return numbers
