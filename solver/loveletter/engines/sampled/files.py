"""The sampled engine's files: a table, and the checkpoint from which its training goes on."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from loveletter._files import write_atomically
from loveletter.engines import container
from loveletter.engines.container import Contents, TableError
from loveletter.engines.sampled.core.critic import CRITIC
from loveletter.engines.sampled.core.layout import NETWORK, PURE_BLUFF, Layout
from loveletter.engines.sampled.core.learning import Learner, moments_in
from loveletter.engines.sampled.core.network import trainable
from loveletter.engines.sampled.families import head_of
from loveletter.engines.store import SUFFIX, Notes, Store
from loveletter.kernels.rows import WIDTH, Floats
from loveletter.rules import Game, RuleError

VERSION = 3
MAX_TABLE_BYTES, MAX_CHECKPOINT_BYTES = 4 << 20, 64 << 20
_TABLE, _CHECKPOINT = "sampled table", "sampled checkpoint"
_COUNTS = ("rounds", "steps", "critics_steps", "moves")
_LARGEST_WEIGHT = 1e4  # far above what training gives, and too small for any sum to overflow
_LARGEST_MOMENT = 1e18


@dataclass(frozen=True, eq=False)
class SampledTable:
    """A game's stored policy: its network's `weights`, and how far that has been trained."""

    game: Game
    weights: Floats
    rounds: int
    """Played in training."""
    digest: str
    size: int
    steps: int = 0
    """Of training. Of two tables for a game, the one with more is taken to be the better."""
    notes: Notes = ()
    """About the copies that were passed over."""

    def learner(self) -> Learner:
        """One that goes on from here."""
        return replace(Learner.new(self.weights), steps=self.steps, rounds=self.rounds)


def network_file(game: Game) -> str:
    """Within a folder of tables: the edition, the players, the deck and the cards face up."""
    deck = "".join(map(str, game.deck))
    return f"sampled/{game.edition.name}-{game.players}p-{deck}-{game.face_up}up{SUFFIX}"


def checkpoint_name(game: Game) -> str:
    return network_file(game).removesuffix(SUFFIX) + ".checkpoint"


def find_sampled_table(store: Store, game: Game) -> SampledTable:
    """The best trained of the store's tables for a game, and for the head of its family."""
    tables, notes = list[SampledTable](), Notes()
    for named in dict.fromkeys((game.without_house_rules, head_of(game))):
        found, said = store.sound(network_file(named), functools.partial(read, game=named))
        tables, notes = tables + found, notes + said
    if not tables:
        raise store.missing(game.without_house_rules)
    return replace(max(tables, key=training_of), game=game, notes=notes)


def has_sampled_table(store: Store, game: Game) -> bool:
    return any(store.find(network_file(named)) for named in (game, head_of(game)))


def training_of(trained: SampledTable | Learner) -> tuple[int, int]:
    return trained.steps, trained.rounds


def read(path: Path, game: Game | None = None) -> SampledTable:
    """With a `game`, refuses the table of any other."""
    contents = _opened(path, _TABLE, MAX_TABLE_BYTES)
    game, rounds = _game(contents, game), _count(contents, "rounds")
    weights = _read_network(contents, "weights", np.float16, NETWORK, "layout")
    if contents.version == 1:
        weights[PURE_BLUFF] = _NEVER_1
    steps = _count(contents, "steps")
    return SampledTable(game, weights, rounds, contents.digest, contents.size, steps)


def read_sampled_table(path: Path) -> SampledTable:
    """Refuses a table that is not under its game's name."""
    table = read(path)
    if not (name := network_file(table.game)).endswith(f"/{path.name}"):
        raise TableError(f"{path} is for another game, and belongs at {name}")
    return table


def write(path: Path, game: Game, weights: Floats, rounds: int, steps: int = 0) -> None:
    header = _header(game) | {"rounds": rounds, "steps": steps}
    arrays = {"weights": pack_network(weights, NETWORK, game).astype(np.float16)}
    write_atomically(path, container.pack(_TABLE, VERSION, header, arrays))


def read_checkpoint(path: Path, game: Game) -> Learner:
    contents = _opened(path, _CHECKPOINT, MAX_CHECKPOINT_BYTES)
    _game(contents, game)
    learner = replace(
        Learner.new(),
        weights=trainable(_read_network(contents, "weights", np.float32, NETWORK, "layout")),
        average=trainable(_read_network(contents, "average", np.float32, NETWORK, "layout")),
        steps=_count(contents, "steps"),
        rounds=_count(contents, "rounds"),
        moves=_count(contents, "moves"),
    )
    # The rest only saves time, and is learned again if it was kept for other features.
    if contents.header.get("critics_layout") != describe_layout(CRITIC, game):
        return learner
    critic = _read_network(contents, "critic", np.float32, CRITIC, "critics_layout")
    learner = replace(learner, critic=critic, critics_steps=_count(contents, "critics_steps"))
    if not learner.critics_steps or contents.header["layout"] != describe_layout(NETWORK, game):
        return learner
    moments = _read_numbers(contents, "moments", np.float32, _LARGEST_MOMENT, (moments_in(game),))
    return replace(learner, moments=moments)


def write_checkpoint(path: Path, game: Game, learner: Learner) -> None:
    header = _header(game) | {name: getattr(learner, name) for name in _COUNTS}
    header["critics_layout"] = describe_layout(CRITIC, game)
    arrays = {
        "weights": pack_network(learner.weights, NETWORK, game),
        "average": pack_network(learner.average, NETWORK, game),
        "critic": pack_network(learner.critic, CRITIC, game),
        "moments": learner.moments,
    }
    write_atomically(path, container.pack(_CHECKPOINT, VERSION, header, arrays, preset=0))


def _header(game: Game) -> dict[str, Any]:
    parameters = {"players": game.players, "deck": game.deck, "face_up": game.face_up}
    return {"edition": game.edition.name, **parameters, "layout": describe_layout(NETWORK, game)}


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
        raise TableError(
            f"{contents.name} is for another game, and belongs at {network_file(game)}"
        )
    return game


def _count(contents: Contents, key: str) -> int:
    count = contents.header.get(key)
    if type(count) is not int or not 0 <= count < 2**62:
        raise contents.damaged(f"its {key} is not a count")
    return count


# --- A network in a stored file: rows of weights, and in the header the groups that they make up.

_RETIRED = ["bluffs", []]  # a row that some files have, and that nothing reads


def describe_layout(layout: Layout, game: Game) -> list[Any]:
    return [[name, list(shape)] for name, shape in layout.shapes(game)]


def pack_network(weights: Floats, layout: Layout, game: Game) -> Floats:
    return weights[layout.places(layout.shapes(game))]


def _read_network(contents: Contents, name: str, dtype: type, layout: Layout, key: str) -> Floats:
    """The header's entry `key` says what the array's rows are. All other rows are zero."""
    shapes = contents.header.get(key)
    if not (isinstance(shapes, list) and all(map(_is_group, shapes))):
        raise contents.damaged(f"its {key} is not a list of names and shapes")
    if len(dict(shapes)) < len(shapes):
        raise contents.damaged(f"in its {key}, a group is named twice")
    try:
        places = layout.places([group for group in shapes if group != _RETIRED])
    except ValueError as error:
        raise contents.damaged(f"in its {key}, {error}") from None
    stored = len(places) + shapes.count(_RETIRED)
    rows = _read_numbers(contents, name, dtype, _LARGEST_WEIGHT, (stored, WIDTH))
    if _RETIRED in shapes:
        rows = np.delete(rows, len(layout.places(shapes[: shapes.index(_RETIRED)])), axis=0)
    weights = np.zeros((layout.rows, WIDTH), np.float32)
    weights[places] = rows
    return weights


def _read_numbers(
    contents: Contents, name: str, dtype: type, limit: float, shape: tuple[int, ...]
) -> Floats:
    numbers = contents.array(name, dtype, shape).astype(np.float32)
    if not (np.abs(numbers) <= limit).all():
        raise contents.damaged(f"its array {name} has numbers out of range")
    return numbers


def _is_group(entry: object) -> bool:
    match entry:
        case [str(), list(shape)]:
            return all(type(size) is int for size in shape)
    return False


# --- Earlier versions, read as the present one. They had no reader, whose rows are then zero.

# Version 1 had one layout, with room for ten kinds of card and six seats.
_LAYOUT_1 = [
    *(["hand", [10, 10]], ["held", [10]], ["held to return", [10]], ["hidden copies", [10, 5]]),
    *(["players and deck", [6, 18]], ["deck", [18]], ["coming", [10, 4]], ["ruled out", [10]]),
    *(["own last play", [10]], ["own sole bonus", []], ["odds", [10]], ["best guess", []]),
    *(["rank", [4]], ["certain", []], ["knows mine", [10]], ["knows the lower", [2]]),
    *(["clues", [3, 10]], ["order", [6, 2]], ["protected", []], ["sole bonus", []], ["lead", [3]]),
    *(["pooled", [48]], ["single", [48]], ["bias", []]),
    *(["plain", [10]], ["targeted", [10]], ["guess", [10]], ["return", [10, 10]]),
]
_ROUNDS_A_STEP_1 = 100
_MOST_STEPS = {1: 1000, 2: 5000}  # They were trained by weaker methods, so more count for nothing.
_NEVER_1 = -100.0  # Its tables were not trained to weigh a pure bluff, and make none.


def _opened(path: Path, kind: str, most_bytes: int) -> Contents:
    contents = container.read(path, kind, VERSION, most_bytes)
    if contents.version == 1:
        steps = _count(contents, "rounds") // _ROUNDS_A_STEP_1
        contents = replace(contents, header=contents.header | {"layout": _LAYOUT_1, "steps": steps})
    steps = _count(contents, "steps")
    counted = min(steps, _MOST_STEPS.get(contents.version, steps))
    return replace(contents, header=contents.header | {"steps": counted})
