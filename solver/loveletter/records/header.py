"""What a record's header lines say: the players, the game and the score."""

import functools
from collections.abc import Callable

from loveletter.errors import LoveLetterError
from loveletter.records.card_lists import list_in_line
from loveletter.records.casting import cast_of
from loveletter.records.errors import RecordError, at_line
from loveletter.records.lines import Line
from loveletter.records.mentions import is_spoken
from loveletter.records.record import RecordNote
from loveletter.records.rule_lines import deck_in, edition_named, goal_in, ties_in
from loveletter.records.scores import corrected, score_in
from loveletter.records.sections import Section
from loveletter.records.table_lines import Table
from loveletter.records.titles import read_titles
from loveletter.records.words import words_of
from loveletter.rules import CLASSIC, Card, Game, RoundLog, Seat, Snapshot
from loveletter.rules.game import checked_tokens
from loveletter.rules.snapshot import SnapshotError

_game = functools.lru_cache(maxsize=64)(Game)
_log = functools.lru_cache(maxsize=1024)(RoundLog)  # Every decision of a round has the same one.


class Header:
    """The lines that hold for the whole record."""

    def __init__(self, sections: list[Section]) -> None:
        first = sections[0]
        self.is_chat = any(is_spoken(line.text) for each in sections for line in each.events)
        self.cast = cast_of(sections, self.is_chat)
        self.notes = read_titles(first, self.cast)
        self.edition = first.read("edition", edition_named) or CLASSIC
        players = len(self.cast.names)
        first.read("players", lambda _: _game(self.edition, players))
        self.deck = first.read("deck", lambda text: deck_in(text, self.edition))
        first.read("deck", lambda _: _game(self.edition, players, self.deck, 0))
        self.ties, self.goal = first.read("ties", ties_in), first.read("goal", goal_in)
        first.read("goal", lambda _: self._game_with(0))
        self.tokens = first.read("tokens", self._tokens)

    def opening(self, section: Section, previous: RoundLog | None, is_open: bool) -> RoundLog:
        """The empty log of a section's round. While it `is_open`, a table may lack some lines."""
        face_up = section.read("face up", lambda _: self._face_up(section.header["face up"]))
        face_down = section.read("face down", self._face_down)
        starter = section.read("starter", self.cast.seat_of)
        if face_up is None and (previous.game if previous else self._usual).face_up:
            advice = "" if "players" in section.header or previous else ", or list the 'players:'"
            example = ", ".join([row.card for row in self.edition.table if row.value][:3])
            raise RecordError(
                "say which cards are face up, in a line like "
                f"'face up: {example}' or 'face up: none'{advice}",
                section.events[0].number if section.events else section.start,
            )
        cards, tokens = face_up or (), self._score_before(section, previous)

        def start(
            snapshot: Snapshot | None = None,
            face_down: Card | None = None,
            starter: Seat | None = None,
        ) -> RoundLog:
            begin = previous.next_round if previous else self._first_round(len(cards))
            begin = functools.partial(begin, tokens=tokens)
            return begin(face_up=cards, face_down=face_down, starter=starter, snapshot=snapshot)

        # The lines are added one by one, so that a refusal is blamed on the line that caused it.
        log = section.read("face up", lambda _: start()) or start()
        if section.table:
            table = Table(section.table, self.cast, self.edition)
            self.notes += table.notes
            if is_open:
                return log
            try:
                log = start(table.snapshot)
            except SnapshotError as error:
                raise table.refusal(error) from None
        snapshot = log.snapshot
        log = section.read("face down", lambda _: start(snapshot, face_down)) or log
        return section.read("starter", lambda _: start(snapshot, face_down, starter)) or log

    @property
    def _usual(self) -> Game:
        return _game(self.edition, len(self.cast.names))

    def _game_with(self, face_up: int) -> Game:
        return _game(self.edition, len(self.cast.names), self.deck, face_up, self.ties, self.goal)

    def _first_round(self, face_up: int) -> Callable[..., RoundLog]:
        game = self._game_with(face_up)
        return functools.partial(_log, game, self.cast.names)

    def _score_before(self, section: Section, previous: RoundLog | None) -> tuple[int, ...]:
        tokens = previous.tokens_after if previous else self.tokens or (0,) * len(self.cast.names)
        if not (line := section.corrections.get("before")):
            return tokens
        try:
            return checked_tokens(self._game_with(0), corrected(line.text, tokens, self.cast))
        except LoveLetterError as error:
            raise at_line(line.number, error) from None

    def _tokens(self, text: str) -> tuple[int, ...]:
        return checked_tokens(self._game_with(0), score_in(text, self.cast))

    def _face_up(self, line: Line) -> tuple[Card, ...]:
        if not words_of(line.text):
            raise RecordError("list the face-up cards, or write 'none'")
        usual = self._usual.face_up
        listed = list_in_line(line.text, self.edition)
        cards = listed.cards(usual if self.deck is None else None)
        if note := listed.note(cards):
            self.notes.append(RecordNote(line.number, note))
        if self.deck is None and len(cards) not in (0, usual):
            rule = "three cards are face up" if usual else "cards are face up only with two players"
            if not self.edition.face_up_for_two:
                rule = f"the {self.edition.name} edition has no cards face up"
            raise RecordError(f"{rule}, and this line has {len(cards)}")
        return cards

    def _face_down(self, text: str) -> Card | None:
        if words_of(text) in (["?"], ["unknown"]):
            return None
        cards = list_in_line(text, self.edition).cards(1)
        if len(cards) != 1:
            raise RecordError(f"one card is face down, and this line has {len(cards)}")
        return cards[0]
