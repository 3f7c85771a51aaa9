"""The arena's rounds as records, and the habits that a review finds in them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from loveletter._files import write_atomically
from loveletter.cli.output import printable, progress_bar
from loveletter.errors import LoveLetterError
from loveletter.records import Record, read_record, write_record
from loveletter.rules import Game, Round

if TYPE_CHECKING:
    from loveletter.coach.review.habits import Leak, Lean
    from loveletter.engines.solutions import Solutions
    from loveletter.evaluation.arena import Sitting

MAX_SAVED = 100_000
MAX_REVIEWED = 10_000

_SHOWN = 3


class Habits(NamedTuple):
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


class Scribe:
    """Writes each sitting to `folder`, if there is one, and keeps the first few for review.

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

    def write(self, sitting: "Sitting") -> None:
        self._count += 1
        names = tuple(self._names[place] for place in sitting.seating)
        text = write_record([replace(round, names=names) for round in sitting.rounds])
        file = f"{self._unit}-{self._count:06}.txt"
        if self._folder:
            write_atomically(self._folder / file, text.encode())
        if self._count <= self._to_review:
            self.records[file] = read_record(text)

    def habits(self, solutions: "Solutions", rivals: str | None) -> dict[str, Habits]:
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
            habits[policy] = Habits(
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
