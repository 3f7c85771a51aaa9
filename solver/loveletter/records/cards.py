"""Cards in a line: what each edition calls them, and lists of them."""

import difflib
import functools
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from loveletter._text import quoted
from loveletter.records.errors import RecordError
from loveletter.records.lines import plain
from loveletter.records.vocabulary import ASIDES, NUMBERS
from loveletter.records.words import FILLERS, Phrase
from loveletter.rules import CLASSIC, EDITIONS, SECOND, Card, CardRow, Edition
from loveletter.rules.steps import Step
from loveletter.rules.wording import a, listed

# --- What the cards are called in each edition, and in other printings and languages.

# Printings that only rename come first. Then, as far as a name is known: German, French, Spanish,
# Italian, Dutch, Polish, Portuguese, Japanese and Chinese. Not all of these are official. A title
# is here in both genders, unless that would be another card, as a Priestess or a Baroness is.
_SAME_CARD = {
    Card.SPY: "Espionne, Espía, Spia, Espiã",
    Card.GUARD: "Soldier, Potted Plant, Wächterin, Wächter, Garde, Gardienne, Guardia, "
    "Poortwachter, Strażniczka, Strażnik, Guarda, 兵士, 衛兵, 守衛",
    Card.PRIEST: "Clown, Maul Rat, Priester, Prêtre, Sacerdote, Prete, Kapłan, Padre, 道化, 神父",
    Card.BARON: "Knight, Duck of Doom, Barón, Barone, Barão, 騎士, 男爵",
    Card.HANDMAID: "Handmaiden, Hand maid, Hand-maid, Maid, Priestess, Wishing Ring, Zofe, "
    "Servante, Doncella, Ancella, Serva, Kamermeisje, Pokojówka, Aia, 僧侶, 侍女",
    Card.PRINCE: "Wizard, Net Troll, Prinz, Príncipe, Prins, Książę, 魔術師, 王子",
    Card.CHANCELLOR: "Kanzler, Kanzlerin, Chancelier, Chancelière, Canciller, Cancillera, "
    "Chanciller, Cancelliere, Cancelliera, Chanceler, Chancelera",
    Card.KING: "General, Dread Gazebo, König, Roi, Rey, Re, Koning, Król, Rei, 将軍, 國王",
    Card.COUNTESS: "Turbonium Dragon, Gräfin, Comtesse, Condesa, Contessa, Gravin, Hrabina, "
    "Condessa, 伯爵夫人, 女伯爵",
    Card.PRINCESS: "Loot, Prinzessin, Princesse, Princesa, Principessa, Prinses, Księżniczka, "
    "Królewna, 姫, 公主",
    Card.BARONESS: "Baronin, Baronne, Baronesa, Baronessa",
    Card.DOWAGER_QUEEN: "Dowager, Queen",
    Card.RING: "One Ring",
    Card.BARD: "Bard the Bowman",
    Card.LEGOLAS: "Legolas Greenleaf",
    Card.GANDALF: "Gandalf the Grey, Gandalf the Gray",
    Card.KILI: "Fili, Kili and Fili, Fili and Kili, Kili & Fili, Fili & Kili, Kili Fili, Fili Kili",
    Card.THORIN: "Thorin Oakenshield",
    Card.BILBO: "Bilbo Baggins",
    Card.POISON_IVY: "Ivy",
    Card.TWO_FACE: "Two Face, Twoface",
    Card.HARLEY_QUINN: "Harley",
    Card.MINISTER: "大臣",
}
OTHER_NAMES = {name: card for card, names in _SAME_CARD.items() for name in names.split(", ")}

PRIESTS_CALLED_SPY = ("Espion", "Espião", "密探")
"""The Priest in some translations of an edition that has no Spy."""

# A card that takes the place of a classic one also goes by that card's names. The Minister does not
# answer to Countess: a writer who calls it so may be playing by her rule.
_IN_PLACE_OF = {
    Card.GUARD: (Card.SMAUG, Card.BATMAN, Card.SOLDIER),
    Card.PRIEST: (Card.BARD, Card.CATWOMAN, Card.CLOWN),
    Card.BARON: (Card.LEGOLAS, Card.BANE, Card.KNIGHT),
    Card.HANDMAID: (Card.GANDALF, Card.ROBIN, Card.PRIESTESS),
    Card.PRINCE: (Card.KILI, Card.POISON_IVY, Card.WIZARD),
    Card.KING: (Card.THORIN, Card.TWO_FACE, Card.GENERAL),
    Card.COUNTESS: (Card.BILBO, Card.HARLEY_QUINN),
    Card.PRINCESS: (Card.ARKENSTONE, Card.JOKER),
}


def names_in(edition: Edition) -> dict[str, Card]:
    """Every whole name of an edition's cards."""
    own = {row.card: row.card for row in edition.table}
    local = {old: new for old, news in _IN_PLACE_OF.items() for new in news if new in own} | own
    others = dict(OTHER_NAMES)
    if Card.SPY not in own:
        others |= dict.fromkeys(PRIESTS_CALLED_SPY, Card.PRIEST)
    if Card.BARONESS in own:
        del others["Barone"]  # The Italian Baron is also the start of Baroness.
    names = {name: local[card] for name, card in others.items() if card in local}
    return names | {str(name): card for name, card in local.items()}


# --- The words that stand for an edition's cards, and why another word does not.

Meaning = TypeVar("Meaning")

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe"})
_ENGLISH = frozenset({"a", "as", "do", "so"})
"""Words of their own, although a card's name starts with each."""


@functools.cache
def card_spellings(edition: Edition) -> dict[str, Card]:
    """Each card's names, and the numbers and prefixes that mean one card only."""
    meanings: dict[str, set[Card]] = {}
    for row in edition.table:
        name = row.card.casefold()
        for word in {str(row.value), *(name[:end] for end in range(1, len(name)))} - _ENGLISH:
            meanings.setdefault(word, set()).add(row.card)
    short = {word: fitting.pop() for word, fitting in meanings.items() if len(fitting) == 1}
    return short | _as_typed(names_in(edition))


@functools.cache
def card_values(edition: Edition) -> dict[str, int]:
    """The number on each card, as it is typed."""
    return {str(row.value): row.value for row in edition.table}


@functools.cache
def row_of(edition: Edition, card: Card) -> CardRow:
    return next(row for row in edition.table if row.card == card)


def cards_that(edition: Edition, *kinds: type[Step]) -> list[Card]:
    """The cards whose play has a step of one of these kinds."""
    return [row.card for row in edition.table if any(map(row.action.has, kinds))]


def not_a_card(words: Sequence[str], edition: Edition) -> RecordError:
    """Why `words` do not start with a card."""
    word = words[0]
    for name in (" ".join(words[:2]), word):
        if name in _as_typed(dict.fromkeys(PRIESTS_CALLED_SPY)):
            return RecordError(f"{quoted(name)} could be Spy or Priest")
        if (home := _home_of(name)) and name not in card_spellings(edition):
            card = card_spellings(home)[name]
            return RecordError(
                f"the {edition.name} edition has no {card}: is 'edition: {home.name}' missing?"
            )
    meanings = [
        row.card
        for row in edition.table
        if row.card.casefold().startswith(word) or str(row.value) == word
    ]
    if len(meanings) > 1:
        return RecordError(f"{quoted(word)} could be {listed(meanings, 'or')}")
    cards = ", ".join(row.card for row in edition.table)
    advice = _card_hint(word, edition) or f": the cards are {cards}"
    return RecordError(f"{quoted(word)} is not a card{advice}")


def _home_of(name: str) -> Edition | None:
    """The first edition in which this is a whole name."""
    return next((each for each in EDITIONS.values() if name in _whole_names(each)), None)


@functools.cache
def _whole_names(edition: Edition) -> frozenset[str]:
    return frozenset(_as_typed(names_in(edition)))


def _card_hint(word: str, edition: Edition) -> str:
    """Only for a slip of the finger, and none if a name of another card is about as near."""
    here = names_in(edition)
    likeness = {
        name: difflib.SequenceMatcher(None, _unaccented(word), _unaccented(name.casefold())).ratio()
        for name in dict.fromkeys((*here, *_EVERY_NAME))
        if abs(len(name) - len(word)) <= 1
    }
    best = max(likeness.values(), default=0)
    near = [name for name in likeness if likeness[name] > best - 0.05]
    if best < 0.75 or len({here.get(name) for name in near}) > 1 or near[0] not in here:
        return ""
    card = here[near[0]]
    name = str(card) if card in near else near[0]
    return f": did you mean {quoted(name)}{'' if name == card else f', the {card}'}?"


def _as_typed(names: Mapping[str, Meaning]) -> dict[str, Meaning]:
    """`names` in lower case, with their accents and without."""
    return {
        spelling: meaning
        for name, meaning in names.items()
        for word in [name.casefold()]
        for spelling in (word, _unaccented(word), word.translate(_UMLAUTS))
    }


def _unaccented(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.replace("ł", "l"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


_EVERY_NAME = [name for edition in EDITIONS.values() for name in names_in(edition)]


# --- Cards in a line, where a number may be a card, the value of its neighbour, or a count.

_MOST_DOUBTS = 8
_COUNTS = {"both": 2} | {
    word: count
    for name, count in NUMBERS.items()
    if count
    for word in (name, f"{count}x", f"{count}×")
}
_TIMES = {f"{sign}{count}": count for count in range(1, 10) for sign in "x×"}
_PLURALS = {f"{card.casefold()}s": card.casefold() for card in Card} | {"spies": "spy"}
_PLURALS |= {f"{card.casefold()}es": card.casefold() for card in Card if card.endswith("s")}
_PLURALS |= {"batmen": "batman", "catwomen": "catwoman"}
_NO_CARDS = (["none"], ["nothing"], ["empty"], ["-"], ["–"], ["—"])
_BETWEEN = FILLERS | {"another", "+", "-", "–", "—"}


class _Item(NamedTuple):
    card: Card | None
    """`None` for a number that several cards have."""
    value: int
    is_number: bool = False
    """Whether the card was given by its value alone."""
    is_apart: bool = True
    """Whether more than a space parts it from the item before."""


class CardList:
    """The cards that come next in a phrase, up to a word that is none or that `ends` refuses."""

    def __init__(
        self, phrase: Phrase, edition: Edition, ends: Callable[[], bool] = lambda: False
    ) -> None:
        self._edition, self._items = edition, list[_Item]()
        start = phrase.at
        while phrase:
            before = phrase.at
            is_apart = phrase.is_parted()
            is_apart |= bool({*phrase.skip(_BETWEEN)} & {"and", "&", "+"})
            items = [] if self._items and ends() else _items(phrase, edition)
            if not items:
                phrase.at = before
                break
            self._items += [items[0]._replace(is_apart=is_apart or items[0].is_apart), *items[1:]]
        self._text = quoted(" ".join(phrase.spelled[start : phrase.at]))
        pairs = zip(self._items, self._items[1:], strict=False)
        doubts = sum(_are_neighbours(*pair) for pair in pairs)
        self.has_a_number_beside_a_name = bool(doubts)
        if doubts > _MOST_DOUBTS:
            raise RecordError(f"part the cards in {self._text} with commas")
        self.readings = list(dict.fromkeys(self._readings()))
        if not self.readings:
            raise not_a_card([str(item.value) for item in self._items if not item.card], edition)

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

    def notes(self, cards: tuple[Card, ...]) -> list[str]:
        """What to tell the writer, if a number that looks like a value was taken for more."""
        names = [item for item in self._items if not item.is_number]
        is_doubtful = len(self.readings) > 1 and len(cards) > len(names)
        return [f"{self._text} is read as {', '.join(cards)}"] if is_doubtful else []

    @property
    def _labelled(self) -> tuple[Card, ...]:
        """The cards, if every one of them is written as both a name and a value."""
        firsts, seconds = self._items[::2], self._items[1::2]
        pairs = list(zip(firsts, seconds, strict=False))
        if len(firsts) == len(seconds) and all(_is_label(*pair) for pair in pairs):
            return tuple(card for one, other in pairs if (card := one.card or other.card))
        return ()

    def _readings(self) -> list[tuple[Card, ...]]:
        """Those with each item as a card of its own come first."""
        # A reading is a chain of (cards, the rest), so that a long list is not copied at each step.
        later: list[_Chain] = [None]
        latest: list[_Chain] = []
        for at in reversed(range(len(self._items))):
            card = self._items[at].card
            chains: list[_Chain] = [((card,), rest) for rest in later] if card else []
            chains += [(cards, rest) for cards in self._as_a_pair(at) for rest in latest]
            later, latest = chains, later
        return [tuple(_unchained(chain)) for chain in later]

    def _as_a_pair(self, at: int) -> Iterator[tuple[Card, ...]]:
        """What an item and the next can mean together."""
        first, *others = self._items[at : at + 3]
        if not others or not _are_neighbours(first, second := others[0]):
            return
        if not (card := second.card if first.is_number else first.card):
            return
        if _is_label(first, second):
            yield (card,)
        most = row_of(self._edition, card).copies
        stands_alone = (first.is_apart or at == 0) and all(item.is_apart for item in others[1:])
        if first.is_number and (1 if stands_alone else 2) <= first.value <= min(most, 3):
            yield (card,) * first.value


_Chain = tuple[tuple[Card, ...], "_Chain"] | None


def _unchained(chain: _Chain) -> Iterator[Card]:
    while chain:
        cards, chain = chain
        yield from cards


def parse_cards(text: str, edition: Edition) -> tuple[Card, ...]:
    """The cards in a list such as `Guard, the priest and 4`, or `none`."""
    return list_to_the_end(Phrase(plain(text)), edition).cards()


@functools.lru_cache(maxsize=1024)
def list_in_line(text: str, edition: Edition) -> CardList:
    """Of what follows a line's colon. It is remembered, so `text` must be of bounded length."""
    return list_to_the_end(Phrase(text), edition)


def list_to_the_end(phrase: Phrase, edition: Edition) -> CardList:
    if phrase.rest in _NO_CARDS:
        phrase.at += 1
    cards = CardList(phrase, edition)
    phrase.skip(FILLERS | ASIDES)
    if phrase:
        raise not_a_card(phrase.rest, edition)
    return cards


def take_card_or_value(phrase: Phrase, edition: Edition) -> Card | int | None:
    """The next card, with any article and value. A number that several have stays a number."""
    start = phrase.at
    phrase.take(_BETWEEN)
    if not (item := _item(phrase, edition)):
        phrase.at = start
        return None
    end = phrase.at
    if (beside := _item(phrase, edition)) and _is_label(item, beside):
        return item.card or beside.card
    phrase.at = end
    return item.card or item.value


def _items(phrase: Phrase, edition: Edition) -> Sequence[_Item]:
    """The next card, once for each copy if it is plainly counted: `two Guards`, `Guard x2`."""
    spellings, word = card_spellings(edition), phrase.word()
    plural = spellings.get(_PLURALS.get(phrase.term(_PLURALS, 1), ""))
    if plural and word != "1" and f"{word}x" in _COUNTS and not phrase.marks(1):
        # `princes` is also the start of Princess, so a digit before it stays in doubt.
        if spellings.get(phrase.word(1), plural) != plural:
            text = quoted(f"{word} {phrase.word(1)}")
            raise RecordError(f"{text} can be read in two ways: write each card's name")
        word = f"{word}x"
    if word in _COUNTS and " " not in phrase.term(spellings):  # The One Ring is not counted.
        phrase.at += 1
        if plural and _COUNTS[word] > 1:
            phrase.take(_PLURALS)
            return [_named(plural, edition)] * _COUNTS[word]
        if (item := _item(phrase, edition)) and item.card:
            return [_named(item.card, edition)] * _COUNTS[word]
        return []
    if not (item := _item(phrase, edition)):
        return []
    times = _TIMES.get(phrase.take(_TIMES))
    return [item._replace(is_number=not item.card, is_apart=True)] * times if times else [item]


def _named(card: Card, edition: Edition) -> _Item:
    return _Item(card, row_of(edition, card).value)


def _item(phrase: Phrase, edition: Edition) -> _Item | None:
    """The next card, and what brackets add to it: `Baron (3)`, `3 (Baron)`, `Knight (Baron)`."""
    if "(" not in phrase.text and "[" not in phrase.text:
        return _bare_item(phrase, edition)
    is_bracketed = _is_bracketed(phrase)
    if not (item := _bare_item(phrase, edition)):
        return None
    end, marks, is_before_brackets = phrase.at, phrase.marks(), _is_bracketed(phrase)
    word = phrase.word()
    beside = _bare_item(phrase, edition)
    if is_bracketed:
        is_label = marks == ")" and item.is_number and not word.isdecimal()
    else:
        is_label = is_before_brackets and not {*marks} & {*",;"}
        if is_label and word.isdecimal() and item.card and not item.is_number:
            _check_value(item.card, word, edition)
        elif is_label and item.is_number and beside and beside.card and not beside.is_number:
            _check_value(beside.card, str(item.value), edition)
    if is_label and beside and _may_be_the_same(item, beside):
        return _Item(item.card or beside.card, item.value, False, item.is_apart)
    phrase.at = end
    return item


def _bare_item(phrase: Phrase, edition: Edition) -> _Item | None:
    if phrase.word() not in _first_words(edition):
        return None
    spellings, is_apart = card_spellings(edition), phrase.is_parted()
    if word := phrase.take(card_values(edition)):
        return _Item(spellings.get(word), int(word), True, is_apart)
    name = phrase.term(spellings)
    if " " in name and any(map(phrase.is_parted, range(1, name.count(" ") + 1))):
        name = phrase.word()  # `Kili, Fili` is two cards.
    card = spellings.get(phrase.take([name] if name in spellings else []))
    return _Item(card, row_of(edition, card).value, False, is_apart) if card else None


@functools.cache
def _first_words(edition: Edition) -> frozenset[str]:
    terms = *card_spellings(edition), *card_values(edition)
    return frozenset(term.split()[0] for term in terms) - FILLERS


def _may_be_the_same(first: _Item, second: _Item) -> bool:
    if first.card and second.card:
        return first.card == second.card
    return first.value == second.value and bool(first.card or second.card)


def _is_bracketed(phrase: Phrase) -> bool:
    return "(" in phrase.marks() and ")" in phrase.marks(1)


def _check_value(card: Card, value: str, edition: Edition) -> None:
    if str(worth := row_of(edition, card).value) != value:
        is_second = edition is CLASSIC and card_spellings(SECOND).get(value) == card
        advice = ": is 'edition: 2019' missing?" if is_second else ""
        raise RecordError(
            f"the {card} is {a(worth)} in the {edition.name} edition, not {quoted(value)}{advice}"
        )


def _are_neighbours(first: _Item, second: _Item) -> bool:
    """Whether they are a number and a name with nothing between them."""
    return not second.is_apart and first.is_number != second.is_number


def _is_label(first: _Item, second: _Item) -> bool:
    return _are_neighbours(first, second) and first.value == second.value
