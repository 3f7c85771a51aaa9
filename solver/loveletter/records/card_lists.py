"""Cards in a line, where a number may be a card, the value of its neighbour, or a count."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from loveletter.records.errors import RecordError
from loveletter.records.lines import plain
from loveletter.records.phrase import Phrase
from loveletter.records.vocabulary import ASIDES
from loveletter.records.words import FILLERS, card_spellings, not_a_card, quoted
from loveletter.rules import CLASSIC, SECOND, Card, Edition

_MOST_DOUBTS = 8
_COUNTS = {"one": 1, "two": 2, "three": 3, "both": 2, "1x": 1, "2x": 2, "3x": 3, "2×": 2, "3×": 3}
_TIMES = {"x1": 1, "x2": 2, "x3": 3, "×2": 2, "×3": 3}
_PLURALS = {f"{card.casefold()}s": card for card in Card} | {"spies": Card.SPY}
_BETWEEN = FILLERS | {"another", "+", "-", "–", "—"}


class _Item(NamedTuple):
    card: Card
    number: int | None = None
    """As written, if the card was given by its value alone."""
    is_apart: bool = True
    """Whether more than a space parts it from the item before."""


class CardList:
    """The cards that come next in a phrase, up to a word that is none or that `ends` refuses."""

    def __init__(
        self, phrase: Phrase, edition: Edition, ends: Callable[[], bool] = lambda: False
    ) -> None:
        self._edition, self._items = edition, list[_Item]()
        start = phrase.at
        while True:
            before = phrase.at
            is_apart = bool({*phrase.marks()} & {*",;"})
            is_apart |= bool({*phrase.skip(_BETWEEN)} & {"and", "&", "+"})
            items = [] if self._items and ends() else _items(phrase, edition)
            if not items:
                phrase.at = before
                break
            self._items += [items[0]._replace(is_apart=is_apart or items[0].is_apart), *items[1:]]
        self._text = quoted(" ".join(phrase.spelled[start : phrase.at]))
        pairs = zip(self._items, self._items[1:], strict=False)
        if sum(_are_neighbours(*pair) for pair in pairs) > _MOST_DOUBTS:
            raise RecordError(f"part the cards in {self._text} with commas")
        self.readings = list(dict.fromkeys(self._readings()))

    def __bool__(self) -> bool:
        return bool(self._items)

    def cards(self, count: int | None = None) -> tuple[Card, ...]:
        """The one reading that has `count` cards, or that can be meant whatever their number."""
        fitting = [cards for cards in self.readings if len(cards) == count]
        if not fitting:
            fitting = [self._labelled] if self._labelled else self.readings
        if len(fitting) > 1:
            first, second = (quoted(", ".join(cards)) for cards in fitting[:2])
            raise RecordError(f"{self._text} could be {first} or {second}: write each card's name")
        return fitting[0]

    def note(self, cards: tuple[Card, ...]) -> str | None:
        """What to tell the writer, if a number that looks like a value was taken for more."""
        names = [item for item in self._items if item.number is None]
        if len(self.readings) > 1 and len(cards) > len(names):
            return f"{self._text} is read as {', '.join(cards)}"
        return None

    @property
    def _labelled(self) -> tuple[Card, ...]:
        """The cards, if every one of them is written as both a name and a value."""
        firsts, seconds = self._items[::2], self._items[1::2]
        pairs = zip(firsts, seconds, strict=True)
        if len(firsts) == len(seconds) and all(_is_label(*pair) for pair in pairs):
            return tuple(item.card for item in firsts)
        return ()

    def _readings(self) -> list[tuple[Card, ...]]:
        """Those with each item as a card of its own come first."""
        # A reading is a chain of (cards, the rest), so that a long list is not copied at each step.
        later: list[_Chain] = [None]
        latest: list[_Chain] = []
        for at in reversed(range(len(self._items))):
            chains: list[_Chain] = [((self._items[at].card,), rest) for rest in later]
            chains += [(cards, rest) for cards in self._as_a_pair(at) for rest in latest]
            later, latest = chains, later
        return [tuple(_unchained(chain)) for chain in later]

    def _as_a_pair(self, at: int) -> Iterator[tuple[Card, ...]]:
        """What an item and the next can mean together."""
        first, *others = self._items[at : at + 3]
        if not others or not _are_neighbours(first, second := others[0]):
            return
        if _is_label(first, second):
            yield (first.card,)
        copies = next(row.copies for row in self._edition.table if row.card == second.card)
        stands_alone = (first.is_apart or at == 0) and all(item.is_apart for item in others[1:])
        if first.number and (1 if stands_alone else 2) <= first.number <= min(copies, 3):
            yield (second.card,) * first.number


_Chain = tuple[tuple[Card, ...], "_Chain"] | None


def _unchained(chain: _Chain) -> Iterator[Card]:
    while chain:
        cards, chain = chain
        yield from cards


def parse_cards(text: str, edition: Edition) -> tuple[Card, ...]:
    """The cards in a list such as `Guard, the priest and 4`, or `none`."""
    return list_to_the_end(Phrase(plain(text)), edition).cards()


def list_to_the_end(phrase: Phrase, edition: Edition) -> CardList:
    if phrase.rest == ["none"]:
        phrase.at += 1
    cards = CardList(phrase, edition)
    phrase.skip(FILLERS | ASIDES)
    if phrase:
        raise not_a_card(phrase.rest, edition)
    return cards


def take_card(phrase: Phrase, edition: Edition) -> Card | None:
    """The one card that comes next, with any article and value."""
    start = phrase.at
    phrase.take(_BETWEEN)
    if not (item := _item(phrase, edition)):
        phrase.at = start
        return None
    end = phrase.at
    if not (beside := _item(phrase, edition)) or not _is_label(item, beside):
        phrase.at = end
    return item.card


def _items(phrase: Phrase, edition: Edition) -> Sequence[_Item]:
    """The next card, once for each copy if it is plainly counted: `two Guards`, `Guard x2`."""
    word, plural = phrase.word(), _PLURALS.get(phrase.word(1))
    # `princes` is also the start of Princess, so a digit before it stays in doubt.
    if word in ("2", "3") and plural and not phrase.marks(1):
        if plural is Card.PRINCE:
            raise RecordError(f"'{word} princes' can be read in two ways: write each card's name")
        word = f"{word}x"
    if word in _COUNTS:
        phrase.at += 1
        if plural in card_spellings(edition).values() and plural and _COUNTS[word] > 1:
            phrase.at += 1
            return [_Item(plural)] * _COUNTS[word]
        if item := _item(phrase, edition):
            return [_Item(item.card)] * _COUNTS[word]
        return []
    if not (item := _item(phrase, edition)):
        return []
    times = phrase.take_meaning(_TIMES)
    return [_Item(item.card)] * times if times else [item]


def _item(phrase: Phrase, edition: Edition) -> _Item | None:
    """The next card, and what brackets add to it: `Baron (3)`, `3 (Baron)`, `Knight (Baron)`."""
    spellings, is_apart = card_spellings(edition), bool({*phrase.marks()} & {*",;"})
    is_bracketed = _is_bracketed(phrase)
    if phrase.word() in FILLERS or not (word := phrase.take(spellings)):
        return None
    card, beside = spellings[word], phrase.term(spellings)
    if is_bracketed:
        is_label = phrase.marks() == ")" and word.isdecimal() and not beside.isdecimal()
    else:
        is_label = _is_bracketed(phrase) and not {*phrase.marks()} & {*",;"}
        if is_label and phrase.word().isdecimal() and not word.isdecimal():
            _check_value(card, phrase.word(), edition)
        elif is_label and word.isdecimal() and beside and not beside.isdecimal():
            _check_value(spellings[beside], word, edition)
    if is_label and spellings.get(beside) == card:
        phrase.take(spellings)
        return _Item(card, None, is_apart)
    return _Item(card, int(word) if word.isdecimal() else None, is_apart)


def _is_bracketed(phrase: Phrase) -> bool:
    return "(" in phrase.marks() and ")" in phrase.marks(1)


def _check_value(card: Card, value: str, edition: Edition) -> None:
    if card_spellings(edition).get(value) != card:
        worth = next(row.value for row in edition.table if row.card == card)
        is_second = edition is CLASSIC and card_spellings(SECOND).get(value) == card
        advice = ": is 'edition: 2019' missing?" if is_second else ""
        raise RecordError(
            f"the {card} is a {worth} in the {edition.name} edition, not {quoted(value)}{advice}"
        )


def _are_neighbours(first: _Item, second: _Item) -> bool:
    """Whether they are a number and a name with nothing between them."""
    return not second.is_apart and (first.number is None) != (second.number is None)


def _is_label(first: _Item, second: _Item) -> bool:
    return _are_neighbours(first, second) and first.card == second.card
