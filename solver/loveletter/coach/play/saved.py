"""Matches against bots, kept on disk.

Each has two files. `NAME.txt` is the person's own record, which is safe to show. `NAME.json` is
what resumes it: it names no hidden card, but its seed gives them all, so it must not be sent out.
"""

import os
import re
import secrets
import time
from pathlib import Path
from typing import Any

from loveletter._files import write_atomically
from loveletter.coach.advice.verdicts import Grade
from loveletter.coach.play.bot_match import PERSON, BotMatch
from loveletter.coach.storage import checked, home, reading_document, write_document
from loveletter.errors import LoveLetterError
from loveletter.policies.solutions import Solutions
from loveletter.rules import Card, Game, Match, Round

_KIND = "saved match"
_NAME = re.compile(r"\w[\w-]{0,63}", re.ASCII)


class SavedMatches:
    """A folder of matches: by default, `games` in the user's data folder."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = home() / "games" if folder is None else Path(folder)

    def new_name(self) -> str:
        """The time, and enough chance that nobody could guess it."""
        return f"{time.strftime('%Y-%m-%d-%H%M')}-{secrets.token_hex(6)}"

    def names(self) -> list[str]:
        """The one saved last comes first."""
        paths = [p for p in self.folder.glob("*.json") if _NAME.fullmatch(p.stem) and p.is_file()]
        return [path.stem for path in sorted(paths, key=lambda path: -path.stat().st_mtime_ns)]

    def __contains__(self, name: str) -> bool:
        return bool(_NAME.fullmatch(name)) and (self.folder / f"{name}.json").exists()

    def record_path(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise LoveLetterError(
                f"{name!r:.70} cannot name a match: use up to 64 of A to Z, digits, - and _"
            )
        return self.folder / f"{name}.txt"

    def save(self, name: str, match: BotMatch) -> None:
        """The record is written second, so a crash can at worst leave it one move behind."""
        path = self.record_path(name)
        write_document(path.with_suffix(".json"), _KIND, _fields(match))
        write_atomically(path, match.record.encode())

    def load(self, name: str, solutions: Solutions | None = None) -> BotMatch:
        path = self.record_path(name).with_suffix(".json")
        if name not in self:
            raise LoveLetterError(f"there is no saved match called {name}")
        with reading_document(path, _KIND) as fields:
            return _match(fields, solutions)


def _fields(match: BotMatch) -> dict[str, Any]:
    game, rounds = match.view.game, (*match._earlier.rounds, match._round)
    return {
        "edition": game.edition.name,
        "deck": game.deck,
        "face_up_count": game.face_up,
        "face_up": match.face_up,
        "names": match.view.names,
        "rivals": match.rivals,
        "tutor": match.tutor,
        "seed": f"{match._seed:x}",
        "moves": [*map(_move_numbers, rounds)],
    }


def _move_numbers(round: Round) -> list[int]:
    """Each move's place among the legal ones, so that a glance at the file gives nothing away."""
    replay = Round.undealt(round.game, names=round.names, starter=round.starter)
    cards, numbers = iter(round.deal_order), []
    for move in round.moves:
        while replay.awaits_card:
            replay = replay.deal(next(cards))
        numbers.append(replay.legal_moves.index(move))
        replay = replay.apply(move)
    return numbers


def _match(fields: dict[str, Any], solutions: Solutions | None) -> BotMatch:
    names = [checked(str, name) for name in fields["names"]]
    deck = [checked(int, copies) for copies in fields["deck"]]
    edition, face_up_count = checked(str, fields["edition"]), checked(int, fields["face_up_count"])
    match = BotMatch._dealt(
        Match.start(Game(edition, len(names), deck, face_up_count), names=names),
        fields["rivals"],
        None if fields["tutor"] is None else Grade(fields["tutor"]),
        tuple(map(Card, fields["face_up"])),
        checked(int, int(fields["seed"], 16)),
        solutions,
    )
    for index, numbers in enumerate(fields["moves"]):
        match = match._redealt() if index else match
        for number in numbers:
            match = match._with(match._round.legal_moves[checked(int, number)])
    if match._round.to_move not in (PERSON, None):
        raise ValueError("a match is saved only when it waits for the person")
    return match
