"""A policy's decisions as rows, and the files that hold them."""

import functools
import itertools
import json
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeAlias

from loveletter._files import writing_atomically
from loveletter.bots.protocols import Policy, ask
from loveletter.engines.analysis import Analysis, Solution
from loveletter.engines.exact import select
from loveletter.errors import LoveLetterError
from loveletter.evaluation.rounds import drawn_from
from loveletter.evaluation.tree import Walk, Worlds, after, after_set_up, estimate_histories
from loveletter.records import write_record
from loveletter.records.messages import as_json, view_fields
from loveletter.rules import Card, Game, Move, Round, View

# --- The decisions to export. They come a set-up at a time, so that one table is enough to hold.

MAX_HISTORIES = 200_000_000

_REMEMBERED_MIXES = 20_000


class Hindsight(NamedTuple):
    """What only self-play knows of a decision."""

    number: int
    move: Move
    before: Round
    end: Round


class DecisionPoint(NamedTuple):
    view: View
    mix: Mapping[Move, float]
    played: Hindsight | None = None
    reach: float | None = None
    """For a history: the chance that self-play comes to it, given the set-up."""


def from_self_play(
    policy: Policy,
    game: Game,
    face_up: Sequence[Card],
    rounds: int,
    seed: int | None,
    progress: Callable[[float], None],
) -> Iterator[DecisionPoint]:
    """Seat 0 starts every round."""
    rng, cards = random.Random(seed), game.all_cards
    set_ups = Counter(
        game.sorted(face_up or rng.sample(cards, game.face_up)) for _ in range(rounds)
    )
    for number, set_up in enumerate(set_ups.elements(), 1):
        round, made = Round.shuffled(game, rng, face_up=set_up), []
        while (seat := round.to_move) is not None:
            mix = ask(policy, view := round.view(seat))
            move = drawn_from(mix, rng)
            made.append((view, mix, move, round))
            round = round.apply(move)
        for view, mix, move, before in made:
            yield DecisionPoint(view, mix, Hindsight(number, move, before, round))
        progress(number / rounds)


def from_every_history(
    policy: Policy,
    game: Game,
    face_up: Sequence[Card],
    depth: int,
    progress: Callable[[float], None],
) -> Iterator[DecisionPoint]:
    """Each view with a decision in the first `depth` turns, even those that the policy avoids."""
    if game.players != 2:
        raise LoveLetterError("every history is listed only for two players")
    starts = [after_set_up(game, set_up.face_up) for set_up in select(game, face_up or None)]
    if (histories := estimate_histories(starts, depth)) > MAX_HISTORIES:
        raise LoveLetterError(
            f"{depth} turns have about {histories:.0e} histories, and the limit is "
            f"{MAX_HISTORIES:.0e}: give a smaller depth, or one set-up"
        )

    @functools.lru_cache(_REMEMBERED_MIXES)
    def every_move(view: View) -> dict[Move, float]:
        return dict.fromkeys(view.legal_moves, 0.0) | ask(policy, view)

    def decisions(
        walk: Walk, view: View, alike: Worlds, own_chance: float
    ) -> Iterator[DecisionPoint]:
        mix = every_move(view)
        yield DecisionPoint(view, mix, reach=own_chance * sum(chance for _, chance in alike))
        has_next_turn = turn_of(view) + (1 if game.has_answers else game.players) <= depth
        for move, share in mix.items():
            if has_next_turn or alike[0][0].apply(move).to_move == view.seat:
                for later in walk.onward(after(alike, move))[1].items():
                    yield from decisions(walk, *later, own_chance * share)

    parts = list(itertools.product(starts, range(game.players)))
    for done, (start, seat) in enumerate(parts):
        walk = Walk(seat, every_move, turns=depth)
        _, first = walk.onward([(start, 1.0)])
        for number, (view, alike) in enumerate(first.items(), 1):
            yield from decisions(walk, view, alike, 1.0)
            progress((done + number / len(first)) / len(parts))


def turn_of(view: View) -> int:
    """From 1. A return or an answer belongs to the turn whose card asked for it."""
    return len(view.turns) + 1 - bool(view.choice)


# --- A decision as a row, and the type of each column.

_MOVE = {"text": str, "probability": float}
_VALUES = dict.fromkeys(("win", "value_pp", "standard_error_pp"), float)
_BELIEF = {"player": str, "card": str, "belief": float, "counting_odds": float}


def columns(*, self_play: bool, values: bool) -> dict[str, Any]:
    """A type, a list of one kind of thing, or a dict of fields. `dict` itself is free-form JSON."""
    return {
        **({"round": int} if self_play else {}),
        "turn": int,
        "seat": int,
        "player": str,
        "face_up": [str],
        "hand": [str],
        "record": str,
        "view": dict,
        "moves": [_MOVE | _VALUES if values else _MOVE],
        **({"beliefs": [_BELIEF | {"held": bool} if self_play else _BELIEF]} if values else {}),
        **({"rivals": str} if values else {}),
        **({"played": str, "won": float, "return": float} if self_play else {"reach": float}),
    }


def row_of(
    decision: DecisionPoint, solution: Solution | None, seed: int | None, rivals: str | None = None
) -> dict[str, Any]:
    """With values and beliefs, if there is a `solution` to give them."""
    view, mix, played, reach = decision
    record = write_record(view)
    moves = [{"text": m.text(view.names), "probability": mix.get(m, 0.0)} for m in view.legal_moves]
    row: dict[str, Any] = {"round": played.number} if played else {}
    row |= {
        "turn": turn_of(view),
        "seat": view.seat,
        "player": view.name,
        "face_up": view.face_up,
        "hand": view.hand,
        "record": record,
        "view": as_json(view_fields(view)),
        "moves": moves,
    }
    if solution is not None:
        # Each row has noise of its own, so that it averages out.
        chance = random.Random(None if seed is None else f"{seed} {row.get('round')} {record}")
        analysis = solution.analyse(view, seed=chance.getrandbits(62), rivals=rivals, also=mix)
        for move, value in zip(moves, analysis.moves, strict=True):
            move |= {name: getattr(value, name) for name in _VALUES}
        row["beliefs"], row["rivals"] = _beliefs(view, analysis, played), analysis.rivals
    if played is None:
        return row | {"reach": reach}
    won, returned = played.end.win_shares[view.seat], played.end.returns[view.seat]
    return row | {"played": played.move.text(view.names), "won": won, "return": returned}


def _beliefs(view: View, analysis: Analysis, played: Hindsight | None) -> list[dict[str, Any]]:
    return [
        {
            "player": view.names[seat],
            "card": card,
            "belief": analysis.beliefs[seat].get(card, 0.0),
            "counting_odds": chance,
            **({"held": card in played.before.hands[seat]} if played else {}),
        }
        for seat, odds in analysis.counting_odds.items()
        for card, chance in odds.items()
    ]


# --- Rows written as they come, to a file that appears only when it is whole.

Row: TypeAlias = dict[str, Any]

_ROW_GROUP = 4096
_encoded = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def write_rows(path: Path, columns: Mapping[str, Any], rows: Iterable[Row]) -> int:
    """In the format that the file's name ends with. Returns how many there were."""
    write = _writer_for(path)
    with writing_atomically(path) as file:
        return sum(write(file, columns, iter(rows)))


def _writer_for(
    path: Path,
) -> Callable[[BinaryIO, Mapping[str, Any], Iterator[Row]], Iterator[int]]:
    if path.is_dir():
        raise LoveLetterError(f"{path} is a folder, and the export is one file")
    if path.suffix.lower() not in (".jsonl", ".parquet"):
        raise LoveLetterError(f"the file's name must end in .jsonl or .parquet, not {path}")
    return _json_lines if path.suffix.lower() == ".jsonl" else _parquet


def _json_lines(file: BinaryIO, _: Mapping[str, Any], rows: Iterator[Row]) -> Iterator[int]:
    for row in rows:
        file.write(f"{_encoded(row)}\n".encode())
        yield 1


def _parquet(file: BinaryIO, columns: Mapping[str, Any], rows: Iterator[Row]) -> Iterator[int]:
    try:
        import pyarrow as arrow
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise LoveLetterError(
            "Parquet needs pyarrow: install this package's `parquet` extra, or write .jsonl"
        ) from None

    def type_of(kind: Any) -> Any:
        if isinstance(kind, list):
            return arrow.list_(type_of(kind[0]))
        if isinstance(kind, dict):
            return arrow.struct({name: type_of(inner) for name, inner in kind.items()})
        plain = {int: arrow.int64(), float: arrow.float64(), bool: arrow.bool_()}
        return plain.get(kind, arrow.string())

    schema = arrow.schema({name: type_of(kind) for name, kind in columns.items()})
    as_text = [name for name, kind in columns.items() if kind is dict]
    flat = (row | {name: _encoded(row[name]) for name in as_text} for row in rows)
    with ParquetWriter(file, schema, compression="zstd") as writer:
        while group := list(itertools.islice(flat, _ROW_GROUP)):
            writer.write_table(arrow.Table.from_pylist(group, schema))
            yield len(group)
