"""A profile's saved games: matches against bots, and real games that were followed."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from loveletter._files import remove
from loveletter.coach.play.bot_match import model_of
from loveletter.coach.play.following import viewer_of
from loveletter.coach.profiles.folders import FINDINGS, FullError, Profile
from loveletter.coach.wording import listed
from loveletter.records import Record, read_record
from loveletter.records.lines import decoded
from loveletter.rules import Seat

MAX_GAMES = 2000
AGAINST_BOTS = "# against bots\n"
"""It starts the record of a match that has come without its hidden cards."""


@dataclass(frozen=True)
class SavedGame:
    """Its files are read when they are first needed, and may then raise `LoveLetterError`."""

    profile: Profile
    name: str
    saved_at: float
    """In seconds since 1970."""

    @property
    def is_match(self) -> bool:
        return self.name in self.profile.games

    @property
    def is_with_people(self) -> bool:
        return not (self.is_match or self.content.startswith(AGAINST_BOTS.encode()))

    @cached_property
    def bot(self) -> str | None:
        return self.profile.games.bot_of(self.name) if self.is_match else None

    @property
    def assumed(self) -> str | None:
        """Whom its review takes the rivals to be. `None` is the game's default."""
        return model_of(self.bot) if self.bot else None

    @cached_property
    def content(self) -> bytes:
        return self.profile.games.read_record(self.name)

    @cached_property
    def record(self) -> Record:
        return read_record(self.content)

    @property
    def text(self) -> str:
        return decoded(self.content)

    @property
    def score(self) -> str:
        log = self.record.rounds[-1]
        return ", ".join(f"{name} {n}" for name, n in zip(log.names, log.tokens_after, strict=True))

    @property
    def state(self) -> str:
        log, number = self.record.rounds[-1], len(self.record.rounds)
        if log.match_winners:
            return f"{listed(log.names[seat] for seat in log.match_winners)} won the match"
        return f"{'After' if log.has_result else 'In'} round {number}"

    @cached_property
    def seat(self) -> Seat:
        """The owner's."""
        return viewer_of(self.record)


def saved_games(profile: Profile) -> Iterator[SavedGame]:
    """The one saved last comes first."""
    for name in profile.games.record_names():
        with contextlib.suppress(FileNotFoundError):  # It has just been deleted.
            yield SavedGame(profile, name, profile.games.record_path(name).stat().st_mtime)


def require_room(profile: Profile) -> None:
    if len(profile.games.record_names()) >= MAX_GAMES:
        raise FullError(f"a profile keeps at most {MAX_GAMES:,} games: remove some old ones")


def delete_game(profile: Profile, name: str) -> None:
    """With what was found in it."""
    profile.games.delete(name)
    for part in FINDINGS:
        remove(profile.folder / part / f"{name}.json")
