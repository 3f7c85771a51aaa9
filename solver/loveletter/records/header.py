"""What a record's header lines say: the players, the game and the score."""

import functools

from loveletter.records.card_lists import list_to_the_end
from loveletter.records.casting import cast_of
from loveletter.records.errors import RecordError
from loveletter.records.lines import Line
from loveletter.records.mentions import is_spoken
from loveletter.records.phrase import Phrase
from loveletter.records.record import RecordNote
from loveletter.records.rule_lines import check_rule, edition_named
from loveletter.records.scores import score_in
from loveletter.records.sections import Section
from loveletter.records.titles import read_titles
from loveletter.records.words import words_of
from loveletter.rules import CLASSIC, Card, Game, RoundLog, Seat
from loveletter.rules.game import checked_tokens

_game = functools.lru_cache(maxsize=64)(Game)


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
        self.deck = first.read("deck", _deck)
        first.read("deck", lambda _: _game(self.edition, players, self.deck, 0))
        self.tokens = first.read("tokens", self._tokens)
        for key in ("goal", "ties"):
            first.read(key, functools.partial(check_rule, key, _game(self.edition, players)))

    def opening(self, section: Section, previous: RoundLog | None) -> RoundLog:
        """The empty log of a section's round."""
        face_up = section.read("face up", lambda _: self._face_up(section.header["face up"]))
        face_down = section.read("face down", self._face_down)
        starter = section.read("starter", self.cast.seat_of)
        names = self.cast.names
        if face_up is None and (previous.game.face_up if previous else len(names) == 2):
            advice = "" if "players" in section.header or previous else ", or list the 'players:'"
            raise RecordError(
                f"say which cards are face up, in a line like 'face up: Guard, Priest, Baron' "
                f"or 'face up: none'{advice}",
                section.events[0].number if section.events else section.start,
            )
        cards = face_up or ()

        def start(face_down: Card | None = None, starter: Seat | None = None) -> RoundLog:
            if previous:
                return previous.next_round(face_up=cards, face_down=face_down, starter=starter)
            game = _game(self.edition, len(names), self.deck, len(cards))
            return RoundLog(
                game, names, face_up=cards, face_down=face_down, tokens=self.tokens, starter=starter
            )

        # The lines are added one by one, so that a refusal is blamed on the line that caused it.
        log = section.read("face up", lambda _: start()) or start()
        log = section.read("face down", lambda _: start(face_down)) or log
        return section.read("starter", lambda _: start(face_down, starter)) or log

    def _tokens(self, text: str) -> tuple[int, ...]:
        game = _game(self.edition, len(self.cast.names))
        return checked_tokens(game, score_in(text, self.cast))

    def _face_up(self, line: Line) -> tuple[Card, ...]:
        if not words_of(line.text):
            raise RecordError("list the face-up cards, or write 'none'")
        usual = _game(self.edition, len(self.cast.names)).face_up
        listed = list_to_the_end(Phrase(line.text), self.edition)
        cards = listed.cards(usual if self.deck is None else None)
        if note := listed.note(cards):
            self.notes.append(RecordNote(line.number, note))
        if self.deck is None and len(cards) not in (0, usual):
            rule = "three cards are face up" if usual else "cards are face up only with two players"
            raise RecordError(f"{rule}, and this line has {len(cards)}")
        return cards

    def _face_down(self, text: str) -> Card | None:
        if words_of(text) in (["?"], ["unknown"]):
            return None
        cards = list_to_the_end(Phrase(text), self.edition).cards(1)
        if len(cards) != 1:
            raise RecordError(f"one card is face down, and this line has {len(cards)}")
        return cards[0]


def _deck(text: str) -> tuple[int, ...]:
    counts = [word for word in words_of(text.replace("_", " ")) if word != "and"]
    if not counts or not all(count.isdecimal() for count in counts):
        raise RecordError("a deck is the copies of each card, lowest first, like 2,1,1,1,1,1,1,1")
    return tuple(map(int, counts))
