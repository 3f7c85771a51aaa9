"""`loveletter arena`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer
from rich.table import Table

from loveletter._files import write_atomically
from loveletter.bots.protocols import DEFAULT_TIMEOUT, POLICY_NAMES
from loveletter.cli import options
from loveletter.cli.output import console, print_json, printable, progress_bar, tell
from loveletter.errors import LoveLetterError
from loveletter.records import Record, read_record, write_record
from loveletter.rules import Game, Round

if TYPE_CHECKING:
    from loveletter.coach.review.habits import Leak, Lean
    from loveletter.engines.solutions import Solutions
    from loveletter.evaluation.arena import Episode, Standings, WinRate

_SAVED_ROUNDS = 1000
_MAX_SAVED, _MAX_REVIEWED = 100_000, 10_000
_BYTES_FOR_A_WORKER = 1_500_000_000  # Each process may load every table.


def command(
    policies: Annotated[
        list[str], typer.Argument(metavar="POLICY...", help=f"One for each seat: {POLICY_NAMES}.")
    ],
    rounds: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**10,
            metavar="N",
            help="Play this many rounds.",
            show_default="100,000 if all the policies are compiled, or else 1,000",
        ),
    ] = None,
    matches: Annotated[
        int | None, typer.Option(min=1, max=10**10, metavar="N", help="Play whole matches instead.")
    ] = None,
    records: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each round or match as a record here.")
    ] = None,
    habits: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=_MAX_REVIEWED,
            metavar="N",
            help="Review the first N rounds or matches, for each policy's costliest habits.",
        ),
    ] = None,
    rivals: options.Rivals = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    edition: options.EditionName = "classic",
    players: Annotated[
        int | None,
        typer.Option(metavar="N", rich_help_panel="Game", show_default="one for each policy"),
    ] = None,
    deck: options.DeckCounts = None,
    face_up: options.FaceUp = None,
    ties: options.TieRule = None,
    goal: options.Goal = None,
    tables: options.Tables = None,
    as_json: options.Json = False,
) -> None:
    """Play policies against each other, with every deal repeated from each seat."""
    from loveletter.engines.solutions import Solutions
    from loveletter.evaluation.arena import arena

    if players not in (None, len(policies)):
        raise LoveLetterError(f"{players} players need {players} policies, not {len(policies)}")
    game, set_up = options.read_game(edition, len(policies), deck, face_up, ties, goal)
    if habits or {"table", "advisor"} & {*policies}:
        options.note_house_rules(game, tables)
    if records and not matches:
        rounds = rounds or _SAVED_ROUNDS
    if records and (matches or rounds or 0) > _MAX_SAVED:
        raise LoveLetterError(f"--records saves at most {_MAX_SAVED:,} rounds or matches")
    recorder = _Recorder(game, policies, "match" if matches else "round", records, habits or 0)
    solutions = Solutions(tables)
    if habits:
        solutions.for_game(game)  # A game without a table is refused before it is played.
    with progress_bar("Playing") as update:
        standings = arena(
            policies,
            game,
            rounds=rounds,
            matches=matches,
            face_up=set_up or (),
            tables=tables,
            rivals=rivals,
            seed=seed,
            workers=workers or _default_workers(),
            timeout=timeout,
            progress=lambda share: update(share, 1, ""),
            watched=_MAX_SAVED if records else habits or 0,
            watch=recorder.write,
        )
    found = recorder.habits(solutions, rivals) if habits else {}
    unit = "matches" if matches else "rounds"
    if as_json:
        results = zip(policies, standings.scores, standings.turn_order_by_policy, strict=True)
        rows = [
            {"policy": name, **score._asdict(), **_turn_order_json(shares)}
            | ({"habits": found[name].as_json()} if found else {})
            for name, score, shares in results
        ]
        whole = {unit: standings.played, "exact": False, **_turn_order_json(standings.turn_order)}
        print_json({"seats": rows} | whole)
        return
    _show(policies, standings, unit)
    if found:
        console().print(f"\nCostliest habits, from a review of {len(recorder.records):,} {unit}:")
        for name in dict.fromkeys(policies):
            console().print("\n".join(found[name].lines(name)))
    if records:
        tell(f"The records are in {records}")


def _default_workers() -> int:
    import psutil

    from loveletter.engines.runner import usable_cores

    return max(1, min(usable_cores(), int(psutil.virtual_memory().total) // _BYTES_FOR_A_WORKER))


def _turn_order_json(shares: "tuple[WinRate, ...]") -> dict[str, object]:
    return {"turn_order": [share._asdict() for share in shares]}


def _show(policies: list[str], standings: "Standings", unit: str) -> None:
    table = Table(box=None, pad_edge=False)
    table.add_column("Policy", overflow="fold")
    for heading in ("Wins", "× even share", "Return, pp"):
        table.add_column(heading, justify="right")
    for name, score in zip(policies, standings.scores, strict=True):
        table.add_row(
            printable(name),
            f"{100 * score.win:.2f}% ± {100 * score.standard_error:.2f}",
            f"{score.win * len(policies):.3f}",
            f"{score.return_pp:+.2f} ± {score.return_error_pp:.2f}",
        )
    console().print(table)
    console().print(f"Sampled from {standings.played:,} {unit}; ± is one standard error.")
    table = Table(box=None, pad_edge=False)
    for heading in ("Seat", "Wins, %", *map(printable, policies)):
        table.add_column(heading, justify="right", overflow="fold")
    seats = zip(standings.turn_order, *standings.turn_order_by_policy, strict=True)
    for seat, shares in enumerate(seats, 1):
        table.add_row(str(seat), *(f"{100 * win:.1f} ± {100 * error:.1f}" for win, error in shares))
    console().print("\nWhat each seat wins, in all and with each policy in it. Seat 1 starts.")
    console().print(table)


# --- Rounds as records, and the habits that a review finds in them.

_SHOWN = 3


class _Habits(NamedTuple):
    decisions: int
    """Those that were not forced."""
    errors: int
    leaks: "tuple[Leak, ...]"
    predictable: "tuple[Lean, ...]"

    def as_json(self) -> dict[str, Any]:
        leaks, leans = (
            [each._asdict() for each in part] for part in (self.leaks, self.predictable)
        )
        return self._asdict() | {"leaks": leaks, "predictable": leans}

    def lines(self, policy: str) -> Iterator[str]:
        yield f"\n{printable(policy)}: errors in {self.errors:,} of {self.decisions:,} decisions"
        yield from (f"- {leak.text}." for leak in self.leaks[:_SHOWN])
        yield from (f"- Predictable. {lean.text}." for lean in self.predictable[:_SHOWN])
        if not (self.leaks or self.predictable):
            yield "- No habit stands out."


class _Recorder:
    """Writes each episode to `folder`, if there is one, and keeps the first few for review.

    Bots play under their seats' names, which tell them nothing. In a record each is renamed after
    its policy, so that one name is one player throughout.
    """

    def __init__(
        self, game: Game, policies: Sequence[str], unit: str, folder: Path | None, to_review: int
    ) -> None:
        self._policies, self._names = policies, _player_names(game, policies)
        self._unit, self._folder, self._to_review = unit, folder, to_review
        self._count = 0
        self.records: dict[str, Record] = {}
        if folder and (old := next(folder.glob(f"{unit}-*.txt"), None)):
            raise LoveLetterError(f"{folder} already has {old.name}: give --records a new folder")

    def write(self, episode: "Episode") -> None:
        self._count += 1
        names = tuple(self._names[place] for place in episode.seating)
        text = write_record([replace(round, names=names) for round in episode.rounds])
        file = f"{self._unit}-{self._count:06}.txt"
        if self._folder:
            write_atomically(self._folder / file, text.encode())
        if self._count <= self._to_review:
            self.records[file] = read_record(text)

    def habits(self, solutions: "Solutions", rivals: str | None) -> dict[str, _Habits]:
        """By policy, over all the seats that it filled."""
        from loveletter.coach.advice.verdicts import Grade
        from loveletter.coach.review.habits import leaks_in, predictability_of
        from loveletter.coach.review.reviewing import review

        with progress_bar("Reviewing") as update:
            found = review(
                self.records,
                solutions=solutions,
                rivals=rivals,
                progress=lambda done, of: update(done, of, ""),
            )
        policy_of, habits = dict(zip(self._names, self._policies, strict=True)), {}
        for policy in dict.fromkeys(self._policies):
            own = [each.verdict for each in found.decisions if policy_of[each.player] == policy]
            mixing = predictability_of(own)
            habits[policy] = _Habits(
                sum(verdict.grade is not Grade.FORCED for verdict in own),
                sum(verdict.grade.is_error for verdict in own),
                leaks_in(own),
                mixing.habits if mixing else (),
            )
        return habits


def _player_names(game: Game, policies: Sequence[str]) -> list[str]:
    """Like `counting-1` and `my_bot`, or else numbers, if a record cannot hold those."""
    words = [_word_for(policy) for policy in policies]
    folded = [word.casefold() for word in words]
    names = [
        word if folded.count(key) == 1 else f"{word}-{folded[: place + 1].count(key)}"
        for place, (word, key) in enumerate(zip(words, folded, strict=True))
    ]
    try:
        write_record(Round.shuffled(game, 0, names=names))
    except LoveLetterError:
        return [f"player-{place}" for place in range(1, game.players + 1)]
    return names


def _word_for(policy: str) -> str:
    """A program's script, or a module's last part."""
    kind, _, command = policy.partition(":")
    if kind in ("cmd", "position"):
        words = command.split() or [kind]
        kind = Path(next((word for word in words[::-1] if "." in word), words[0])).stem
    return re.sub(r"\W", "", kind.rpartition(".")[2], flags=re.ASCII)[:30] or "bot"
