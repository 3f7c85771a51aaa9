"""Whom the names and pronouns of one line stand for."""

from loveletter._text import quoted
from loveletter.records.errors import RecordError
from loveletter.records.phrase import Phrase
from loveletter.records.vocabulary import POSSESSIVES, SELF, THIRD_PERSON
from loveletter.records.words import PRONOUNS, Cast
from loveletter.rules import Seat

_SUBJECT_FORMS = {"him": "he", "her": "she", "them": "they"}


class Players:
    """Takes players from a phrase, and remembers them for a later `he` or `she`."""

    def __init__(self, phrase: Phrase, cast: Cast) -> None:
        self._phrase, self._cast = phrase, cast
        self._named: set[Seat] = set()
        self.speaker: Seat | None = None
        """In a chat, who wrote the line, and so who `I` is."""

    def width(self, ahead: int = 0) -> int:
        """How many words the player that comes next has: 0 if none does."""
        rest = self._phrase.rest[ahead:]
        seat, after = self._cast.leading(rest)
        if seat is not None:
            return len(rest) - len(after)
        word = self._phrase.word(ahead)
        return int(word in THIRD_PERSON or (word in PRONOUNS and self.speaker is not None))

    def take(self, actor: Seat | None = None) -> Seat | None:
        """The player that comes next. With an `actor`, it is one whom the actor does it to."""
        phrase, width = self._phrase, self.width()
        if not width:
            return actor if actor is not None and phrase.take(SELF) else None
        word, seat = phrase.word(), self._cast.leading(phrase.rest)[0]
        phrase.at += width
        if seat is None or (width == 1 and word in PRONOUNS):
            return self._pronoun(word, actor)
        self._named.add(seat)
        return seat

    def take_owner(self, actor: Seat) -> Seat | None:
        """The player in `Bo's` or `my`."""
        phrase = self._phrase
        if (width := self.width()) and phrase.word(width) == "'s":
            owner = self.take(actor)
            phrase.at += 1
            return owner
        pronoun = phrase.take_meaning(POSSESSIVES)
        return self._pronoun(pronoun, actor) if pronoun else None

    def _pronoun(self, word: str, actor: Seat | None) -> Seat:
        cast, speaker = self._cast, self.speaker
        if word in THIRD_PERSON:
            # A record without a `players:` line may call the rival just He or She.
            called = cast.leading([_SUBJECT_FORMS.get(word, word)])[0]
            candidates = self._named - {actor, speaker} if called is None else {called}
            writer = cast.me if speaker is None else speaker
            if not self._named and not candidates and writer is not None:
                candidates = set(range(len(cast.names))) - {writer, actor}
        elif speaker is None:
            return cast.seat_of(word)
        else:
            candidates = set(range(len(cast.names))) - {speaker} if word == "you" else {speaker}
        if len(candidates) != 1:
            raise RecordError(f"it is not clear who {quoted(word)} is: write the name")
        return min(candidates)
