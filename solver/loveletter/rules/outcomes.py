"""A turn whose outcome is still being told: one class for each effect, over uncertain cards."""

import operator
from collections.abc import Iterable

from loveletter.rules.board import Board
from loveletter.rules.deals import DRAWN, SECOND_DRAWN, Deals
from loveletter.rules.editions import Card, Effect
from loveletter.rules.errors import IncompleteError, RuleError
from loveletter.rules.events import Discards, Draws, Event, Gets, IsOut, Returns, Shows
from loveletter.rules.game import Game, Seat
from loveletter.rules.moves import Play
from loveletter.rules.turn import Turn, known

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_NUMBERS = "none one two three four five six seven eight nine".split()  # noqa: SIM905


def impossible(game: Game, deals: Deals, cards: Iterable[Card], otherwise: str) -> RuleError:
    """Why `cards` cannot be where an event puts them. It names no other card."""
    cards = tuple(cards)
    for card in cards:
        copies = game.deck[game.index[card]]
        if copies == 0:
            return RuleError(f"this deck has no {card}")
        if deals.copies_placed(card) + cards.count(card) > copies:
            nth, number = _ORDINALS[copies], _NUMBERS[copies]
            article = "an" if nth.startswith("e") else "a"
            return RuleError(f"that is {article} {nth} {card}, and the deck has {number}")
    return RuleError(otherwise)


def require_held(game: Game, deals: Deals, seat: Seat, name: str, card: Card) -> None:
    if not deals.require(seat, card):
        cause = f"{name} cannot be holding a {card}, given what came before"
        raise RuleError(cause) if deals.known(seat) else impossible(game, deals, [card], cause)


class OpenTurn:
    """A card without an outcome, and what all the others share. It changes `deals` in place."""

    def __init__(
        self,
        board: Board,
        names: tuple[str, ...],
        deals: Deals,
        followed: frozenset[Seat],
        seat: Seat,
        play: Play,
        index: int,
    ) -> None:
        self.board, self.game, self.names, self.deals = board, board.game, names, deals
        self.followed, self.seat, self.play, self.index = followed, seat, play, index
        self.target = seat if play.target is None else play.target
        self.kept = deals.known(seat) if seat in followed else None
        self.seen: Card | None = None
        self.discarded: Card | None = None
        self.extra: tuple[Card | None, ...] = ()
        self.returned: tuple[Card | None, ...] = ()
        self.out: Seat | None = None
        self.revealed: Card | None = None
        self.is_decided = False
        self.note: str | None = None
        self.begin()

    def copy(self, deals: Deals) -> "OpenTurn":
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, deals=deals)
        return twin

    def begin(self) -> None:
        """Do what follows from the play alone."""

    def spare(self) -> None:
        """Take in that the play eliminated nobody."""
        raise RuleError("only a Guard can miss and only a Baron can tie, and each needs a target")

    def take(self, event: Event) -> bool:
        """Take in `event`, if it is part of this turn's outcome."""
        return False

    def conclude(self) -> None:
        """Work out, or assume, the part of the outcome that was not told."""

    def awaited(self, viewer: Seat) -> list[Event]:
        """Candidates for the next thing that `viewer` sees of this turn and has yet to tell."""
        return []

    def close(self, drew: Card | None) -> Turn:
        self.conclude()
        if self.out is not None and not self.discarded:
            self.revealed = self.deals.known(self.out)
            if self.revealed:
                self.deals.discard(self.out, self.revealed)
            elif len(self.board.survivors) > 2:
                raise self._untold(f"which card {self.names[self.out]} is out with")
        return self.as_turn(drew)

    def as_turn(self, drew: Card | None) -> Turn:
        outcome = self.discarded, self.extra, self.returned, self.out, self.revealed
        return Turn(self.seat, self.play, drew, self.kept, self.seen, *outcome)

    def _require(self, seat: Seat, card: Card) -> None:
        require_held(self.game, self.deals, seat, self.names[seat], card)

    def _is_followed(self) -> bool:
        return self.seat in self.followed or self.target in self.followed

    def _untold(self, what: str) -> IncompleteError:
        return IncompleteError(f"say {what} after this {self.play.card}", self.index)

    def _unless_known(self, kind: type[Shows | Gets | Discards | IsOut], seat: Seat) -> list[Event]:
        options = self.deals.options(seat)
        return [kind(seat, card) for card in options] if len(options) > 1 else []


class _Guard(OpenTurn):
    def spare(self) -> None:
        guess = self.play.guess
        if guess is None:
            self.note = f"the card that {self.names[self.seat]}'s Guard named was forgotten"
        elif not self.deals.exclude(self.target, guess):
            raise RuleError(f"that Guard cannot miss: {self.names[self.target]} holds the {guess}")
        self.is_decided = True

    def take(self, event: Event) -> bool:
        if not isinstance(event, IsOut | Discards) or event.seat != self.target:
            return False
        guess = self.play.guess
        if guess is None or (self.is_decided and self.out is None):
            raise RuleError(f"the Guard missed, so {self.names[self.target]} is not out")
        if event.card not in (None, guess):
            raise RuleError(f"the Guard named {guess}, so nobody is out with a {event.card}")
        self._require(self.target, guess)
        self.out, self.is_decided = self.target, True
        return True

    def conclude(self) -> None:
        guess = self.play.guess
        if guess and not self.is_decided and not self.deals.exclude(self.target, guess):
            self.out = self.target

    def awaited(self, viewer: Seat) -> list[Event]:
        return [] if self.is_decided else [IsOut(self.target, self.play.guess)]


class _Priest(OpenTurn):
    def take(self, event: Event) -> bool:
        if not isinstance(event, Shows) or event.seat != self.target:
            return False
        self._require(self.target, event.card)
        return True

    def conclude(self) -> None:
        if self._is_followed():
            self.seen = self.deals.known(self.target)

    def awaited(self, viewer: Seat) -> list[Event]:
        return self._unless_known(Shows, self.target) if viewer == self.seat else []


class _Baron(OpenTurn):
    def spare(self) -> None:
        if not self.deals.compare(self.seat, self.target, operator.eq):
            raise RuleError("that Baron cannot tie: the two cards cannot be equal")
        self.is_decided = True

    def take(self, event: Event) -> bool:
        if not isinstance(event, Shows | IsOut | Discards):
            return False
        if event.seat not in (self.seat, self.target):
            return False
        if event.card:
            self._require(event.seat, event.card)
        if not isinstance(event, Shows) and event.seat != self.out:
            if self.is_decided or not self._loses(self.deals, event.seat):
                name = self.names[event.seat]
                raise RuleError(f"{name} cannot lose this Baron: only the lower card is out")
            self.out, self.is_decided = event.seat, True
        return True

    def conclude(self) -> None:
        if not self.is_decided:
            losers = [s for s in (self.seat, self.target) if self._loses(self.deals.copy(), s)]
            if self.deals.compare(self.seat, self.target, operator.eq):
                if losers:
                    pair = f"{self.names[self.seat]} and {self.names[self.target]}"
                    self.note = f"nobody is said to be out, so {pair} are assumed to have tied"
            elif len(losers) == 1:
                (self.out,) = losers
            else:
                raise self._untold("who is out")
        if self._is_followed():
            self.kept, self.seen = self.deals.known(self.seat), self.deals.known(self.target)

    def awaited(self, viewer: Seat) -> list[Event]:
        pair = (self.seat, self.target)
        if not self.is_decided:
            return [IsOut(seat, card) for seat in pair for card in self.deals.options(seat)]
        if self.out is not None and (untold := self._unless_known(IsOut, self.out)):
            return untold
        return self._unless_known(Shows, self._other(viewer)) if viewer in pair else []

    def _other(self, seat: Seat) -> Seat:
        return self.target if seat == self.seat else self.seat

    def _loses(self, deals: Deals, seat: Seat) -> bool:
        return deals.compare(seat, self._other(seat), operator.lt)


class _Prince(OpenTurn):
    def take(self, event: Event) -> bool:
        if event.seat != self.target:
            return False
        if isinstance(event, Discards):
            self._discard(event.card)
        elif isinstance(event, IsOut):
            if event.card not in (None, Card.PRINCESS):
                raise RuleError("a Prince puts out only a player who discards the Princess")
            self._discard(Card.PRINCESS)
        elif isinstance(event, Draws) and not self.is_decided:
            return self._redraw(event.cards)
        else:
            return False
        return True

    def conclude(self) -> None:
        self._discard(None)
        if self.extra and self.target in self.followed:
            self.extra = (self.deals.known(self.target),)

    def awaited(self, viewer: Seat) -> list[Event]:
        if not self.discarded:
            return [Discards(self.target, card) for card in self.deals.options(self.target)]
        if viewer != self.target or self.is_decided:
            return []
        return [Draws(viewer, (card,)) for card in self.deals.options(viewer)]

    def _discard(self, card: Card | None) -> None:
        name = self.names[self.target]
        if self.discarded:
            if card not in (None, self.discarded):
                raise RuleError(f"{name} discarded a {self.discarded}, not a {card}")
            return
        card = card or self.deals.known(self.target)
        if card is None:
            raise self._untold(f"what {name} discards")
        self._require(self.target, card)
        self.deals.discard(self.target, card)
        self.discarded = card
        if self.target == self.seat:
            self.kept = card
        if self.game.effect[card] is Effect.LOSE:
            self.out, self.is_decided = self.target, True
        else:
            self.deals.draw(self.target)
            self.extra = (None,)

    def _redraw(self, cards: tuple[Card, ...]) -> bool:
        self._discard(None)
        if self.out is not None:
            return False
        name = self.names[self.target]
        if len(cards) != 1:
            raise RuleError(f"{name} draws one card after a Prince, not {len(cards)}")
        if not self.deals.require(self.target, cards[0]):
            raise impossible(self.game, self.deals, cards, f"{name} cannot draw a {cards[0]} here")
        self.is_decided = True
        return True


class Chancellor(OpenTurn):
    def begin(self) -> None:
        self.places = (DRAWN, SECOND_DRAWN)[: self.board.deck_size]
        for place in self.places:
            self.deals.draw(place)
        self.extra = self.returned = (None,) * len(self.places)
        self.is_decided = not self.places

    def take(self, event: Event) -> bool:
        if self.is_decided or event.seat != self.seat or not isinstance(event, Draws | Returns):
            return False
        name, cards = self.names[self.seat], event.cards
        verb = "draw" if isinstance(event, Draws) else "return"
        if len(cards) != len(self.places):
            count = _NUMBERS[len(self.places)]
            raise RuleError(f"this Chancellor must {verb} {count}, not {len(cards)}")
        cause = f"{name} cannot {verb} {', '.join(cards)} here"
        if isinstance(event, Draws):
            if not self.deals.require_drawn(cards):
                raise impossible(self.game, self.deals, cards, cause)
            self.extra = self.game.sorted(cards)
        else:
            self.look_at_draws()
            if not self.deals.put_back(self.seat, cards):
                raise RuleError(f"{cause}: only cards in hand go back")
            self.returned, self.is_decided = cards, True
        return True

    def conclude(self) -> None:
        if not self.is_decided:
            self.look_at_draws()
            self.deals.put_back(self.seat, self.returned)
            if all(self.extra) and set(self.extra) == {self.kept}:
                self.returned = self.extra

    def awaited(self, viewer: Seat) -> list[Event]:
        if viewer != self.seat or self.is_decided:
            return []
        cards = self.game.cards
        if len(self.places) == 1:
            choices: list[tuple[Card, ...]] = [(card,) for card in cards]
        else:
            choices = [(first, second) for first in cards for second in cards]
        if all(self.extra):
            return [Returns(viewer, choice) for choice in choices]
        return [Draws(viewer, choice) for choice in choices if choice == self.game.sorted(choice)]

    def look_at_draws(self) -> None:
        """Fill in the cards drawn, if they follow from earlier events."""
        if self.seat in self.followed and not all(self.extra):
            cards = tuple(self.deals.known(place) for place in self.places)
            if all(cards):
                self.extra = self.game.sorted(known(cards))


class _King(OpenTurn):
    def begin(self) -> None:
        self.deals.trade(self.seat, self.target)

    def take(self, event: Event) -> bool:
        if not isinstance(event, Gets) or event.seat not in (self.seat, self.target):
            return False
        self._require(event.seat, event.card)
        return True

    def conclude(self) -> None:
        if self._is_followed():
            self.kept, self.seen = self.deals.known(self.target), self.deals.known(self.seat)

    def awaited(self, viewer: Seat) -> list[Event]:
        return self._unless_known(Gets, viewer) if viewer in (self.seat, self.target) else []


class _Princess(OpenTurn):
    def begin(self) -> None:
        self.out = self.seat

    def take(self, event: Event) -> bool:
        if not isinstance(event, IsOut | Discards) or event.seat != self.seat:
            return False
        if event.card:
            self._require(self.seat, event.card)
        return True

    def awaited(self, viewer: Seat) -> list[Event]:
        return self._unless_known(IsOut, self.seat)


_TARGETED = {
    Effect.GUESS: _Guard,
    Effect.LOOK: _Priest,
    Effect.COMPARE: _Baron,
    Effect.REDRAW: _Prince,
    Effect.TRADE: _King,
}
_UNTARGETED = {Effect.EXCHANGE: Chancellor, Effect.LOSE: _Princess}


def kind_of_turn(game: Game, play: Play) -> type[OpenTurn]:
    effect = game.effect[play.card]
    return _UNTARGETED.get(effect, OpenTurn) if play.target is None else _TARGETED[effect]
