"""The deals that fit what is known, without listing them.

Each card that is not face up lies in a *place*: a hand, one of two spots for cards just drawn,
face down, or under the deck. A *layout* gives every place a bit mask of the cards that it can
hold. A deal fits when, for some layout, the copies that are left can fill all the masks at once.
One layout is enough until a Baron or a Chancellor ties unknown cards together.
"""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, permutations

from loveletter.rules.cards import Card
from loveletter.rules.errors import RuleError
from loveletter.rules.game import MAX_PLAYERS, Game

# The first places are the hands. Cards under the deck follow the face-down card, topmost first.
DRAWN, SECOND_DRAWN, FACE_DOWN, BOTTOM = range(MAX_PLAYERS, MAX_PLAYERS + 4)
MAX_LAYOUTS = 5000

_ANY = -1
_Layout = list[int]


class Deals:
    """A mutable set of deals. A method that returns `False` has found none, and changed nothing."""

    __slots__ = ("_game", "_layouts", "_stock", "left")

    def __init__(self, game: Game, deck_size: int) -> None:
        """The deals in which `deck_size` cards are left to draw."""
        self._game = game
        self._layouts = [[_ANY] * BOTTOM]
        self._stock = deck_size
        self.left = list(game.deck)
        """The copies of each card that are not face up on the table."""

    def copy(self) -> "Deals":
        twin = object.__new__(Deals)
        twin._game, twin._stock, twin.left = self._game, self._stock, self.left[:]
        twin._layouts = self._layouts  # Shared until `_own_layouts`.
        return twin

    @property
    def under_deck(self) -> range:
        """The places of the cards that Chancellors have returned and nobody has drawn."""
        return range(BOTTOM, len(self._layouts[0]))

    def options(self, place: int) -> tuple[Card, ...]:
        """The cards that can be in `place`, lowest first."""
        return tuple(self._options(place))

    def known(self, place: int) -> Card | None:
        """The card in `place`, if only one can be."""
        if len(self._layouts) == 1:
            mask = self._layouts[0][place]
            if mask & (mask - 1) == 0:
                return self._game.cards[mask.bit_length() - 1]
        options = self._options(place)
        card = next(options)
        return None if next(options, None) else card

    def copies_placed(self, card: Card) -> int:
        """How many copies of `card` are certainly face up, or known to be in some place."""
        index = self._game.index[card]
        placed = min(layout.count(1 << index) for layout in self._layouts)
        return self._game.deck[index] - self.left[index] + placed

    def require(self, place: int, card: Card) -> bool:
        return self._narrow(place, 1 << self._game.index[card])

    def require_any(self, place: int, cards: Iterable[Card]) -> bool:
        return self._narrow(place, _mask(self._game, frozenset(cards)))

    def require_drawn(self, cards: Sequence[Card]) -> bool:
        """The cards just drawn are these, in either order."""
        bits = [1 << self._game.index[card] for card in cards]
        return self._keep(
            _narrowed(layout, zip((DRAWN, SECOND_DRAWN), order, strict=False))
            for layout in self._layouts
            for order in permutations(bits)
        )

    def compare(self, place: int, other: int, relation: Callable[[int, int], bool]) -> bool:
        """The values of the cards in two places stand in this relation."""
        masks: dict[int, int] = {}
        for index, value in enumerate(self._game.value.values()):
            if self.left[index]:
                masks[value] = masks.get(value, 0) | 1 << index
        cases = [
            (mask, sum(masks[theirs] for theirs in masks if relation(mine, theirs)))
            for mine, mask in masks.items()
            if any(layout[place] & mask for layout in self._layouts)
        ]
        return self._keep(
            _narrowed(layout, ((place, mine), (other, theirs)))
            for layout in self._layouts
            for mine, theirs in cases
        )

    def set_aside(self, card: Card) -> bool:
        """Turn a card face up before the first turn."""
        index = self._game.index[card]
        if not self.left[index]:
            return False
        self.left[index] -= 1
        return True

    def draw(self, place: int) -> None:
        """Move the top card to `place`: the face-down card, if the deck is empty."""
        if self._stock:
            self._stock -= 1
            return
        for layout in self._own_layouts():
            if len(layout) > BOTTOM:
                layout[place] = layout.pop(BOTTOM)
            else:
                layout[place], layout[FACE_DOWN] = layout[FACE_DOWN], _ANY

    def play(self, hand: int, card: Card) -> bool:
        """Turn up `card`, which was in `hand` or just drawn. The other is left in `hand`."""
        index = self._game.index[card]
        if not self.left[index]:
            return False
        layouts = []
        for layout in self._layouts:
            held, drawn = layout[hand], layout[DRAWN]
            after = layout[:]
            after[hand] = (drawn if held >> index & 1 else 0) | (held if drawn >> index & 1 else 0)
            after[DRAWN] = _ANY
            layouts.append(after)
        self.left[index] -= 1
        if self._keep(layouts):
            return True
        self.left[index] += 1
        return False

    def discard(self, hand: int, card: Card) -> None:
        """Turn up the card that is known to be in `hand`."""
        self.left[self._game.index[card]] -= 1
        for layout in self._own_layouts():
            layout[hand] = _ANY

    def trade(self, hand: int, other: int) -> None:
        for layout in self._own_layouts():
            layout[hand], layout[other] = layout[other], layout[hand]

    def put_back(self, hand: int, cards: Sequence[Card | None]) -> bool:
        """Keep one of `hand` and the cards just drawn, and put the rest under the deck."""
        wanted = [1 << self._game.index[card] if card else _ANY for card in cards]
        layouts = []
        for layout in self._layouts:
            for kept, *rest in permutations([layout[hand], *layout[DRAWN : DRAWN + len(cards)]]):
                after = layout + [mask & bit for mask, bit in zip(rest, wanted, strict=True)]
                after[hand], after[DRAWN], after[SECOND_DRAWN] = kept, _ANY, _ANY
                layouts.append(after)
        return self._keep(layouts)

    def _own_layouts(self) -> list[_Layout]:
        self._layouts = [layout[:] for layout in self._layouts]
        return self._layouts

    def _options(self, place: int) -> Iterator[Card]:
        for index, card in enumerate(self._game.cards):
            bit = 1 << index
            for layout in self._layouts if self.left[index] else ():
                if layout[place] & bit and self._fits(_narrowed(layout, ((place, bit),))):
                    yield card
                    break

    def _narrow(self, place: int, mask: int) -> bool:
        if len(self._layouts) > 1:
            return self._keep([_narrowed(layout, ((place, mask),)) for layout in self._layouts])
        layout = self._layouts[0][:]
        if not layout[place] & ~mask:
            return True
        layout[place] &= mask
        if fits := self._fits(layout):
            self._layouts = [layout]
        return fits

    def _keep(self, candidates: Iterable[_Layout]) -> bool:
        layouts = [*filter(self._fits, candidates)]
        if len(layouts) > 1:
            layouts = [list(layout) for layout in dict.fromkeys(map(tuple, layouts))]
            if len(layouts) > MAX_LAYOUTS:
                raise RuleError("this deck has too many hidden comparisons and exchanges to follow")
        if layouts:
            self._layouts = layouts
        return bool(layouts)

    def _fits(self, layout: _Layout) -> bool:
        left = self.left[:]
        vague = []
        for mask in layout:
            if mask == _ANY:
                continue
            if mask & (mask - 1):
                vague.append(mask)
            elif mask and left[index := mask.bit_length() - 1]:
                left[index] -= 1
            else:
                return False
        if len(vague) == 1:
            return any(compress(left, _bits(vague[0])))
        holders: dict[int, list[int]] = {}
        for mask in vague:  # noqa: SIM110
            if not _fill(mask, left, holders, set()):
                return False
        return True


@functools.lru_cache(maxsize=4096)
def _mask(game: Game, cards: frozenset[Card]) -> int:
    return sum(1 << game.index[card] for card in cards)


@functools.lru_cache(maxsize=4096)
def _bits(mask: int) -> tuple[int, ...]:
    return tuple(mask >> index & 1 for index in range(mask.bit_length()))


def _narrowed(layout: _Layout, masks: Iterable[tuple[int, int]]) -> _Layout:
    narrowed = layout[:]
    for place, mask in masks:
        narrowed[place] &= mask
    return narrowed


def _fill(mask: int, left: list[int], holders: dict[int, list[int]], tried: set[int]) -> bool:
    """Gives `mask` a copy of its own, if need be by moving others: an augmenting path.

    `holders` has, for each card, the masks that hold its copies.
    """
    for index, copies in enumerate(left):
        if copies and mask >> index & 1 and index not in tried:
            tried.add(index)
            taken = holders.setdefault(index, [])
            if len(taken) < copies:
                taken.append(mask)
                return True
            for slot, other in enumerate(taken):
                if _fill(other, left, holders, tried):
                    taken[slot] = mask
                    return True
    return False
