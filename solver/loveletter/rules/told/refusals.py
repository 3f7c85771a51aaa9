"""Why an event cannot be, in words that name no card but those already told."""

from collections.abc import Iterable
from dataclasses import dataclass

from loveletter.rules.cards import Card
from loveletter.rules.deals import Deals
from loveletter.rules.errors import RuleError
from loveletter.rules.events import Discards, Event, Gets, IsOut, Keeps, Returns, Shows
from loveletter.rules.facts import Among, Drew, Exchanged, Facts, Out, Reason, Related, Swapped
from loveletter.rules.fitting import MisfitError
from loveletter.rules.game import Game, Seat
from loveletter.rules.moves import Play, busting
from loveletter.rules.steps import Compare, PutOut
from loveletter.rules.turn import known
from loveletter.rules.wording import a, listed, who, whom

HOW_MANY = "none one two three four five six seven eight nine".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905

_OUT_OF_PLACE = {
    Shows: "a card is shown only to a Priest or Baron, or at the showdown",
    Gets: "a card is received only in a King's trade, by one of the two traders",
    Discards: "a hand is discarded only by the target of a Prince",
    Keeps: "a card is kept only by the target of a Bishop's hit",
    IsOut: "the last card played cannot put that player out",
    Returns: "cards are returned only by a player whose Chancellor has just drawn them",
}
_OUT_OF_PLACE_WITH_OTHER_CARDS = {
    Shows: "a card is shown only to a player who looks at it or compares, or at the showdown",
    Gets: "a card is received only in a trade, by one of the two traders",
    Discards: "the last card played does not make that player discard",
}


def out_of_place(game: Game, event: Event) -> RuleError:
    """Why an event of a turn's outcome cannot come here."""
    usual = _OUT_OF_PLACE[type(event)]
    if Card.KING in game.cards and Card.CARDINAL not in game.cards:
        return RuleError(usual)
    return RuleError(_OUT_OF_PLACE_WITH_OTHER_CARDS.get(type(event), usual))


def impossible(game: Game, deals: Deals, cards: Iterable[Card], otherwise: str) -> RuleError:
    """Why `cards` cannot be where an event puts them."""
    cards = tuple(cards)
    for card in cards:
        copies = game.deck[game.index[card]]
        if copies == 0:
            return RuleError(f"this deck has no {card}")
        if deals.copies_placed(card) + cards.count(card) > copies:
            nth, number = _ORDINALS[copies], HOW_MANY[copies]
            return RuleError(f"that is {a(nth)} {card}, and the deck has {number}")
    return RuleError(otherwise)


def not_held(game: Game, deals: Deals, place: Seat, name: str, card: Card) -> RuleError:
    cause = f"{whom(name)} cannot be holding {a(card)}, given what came before"
    return RuleError(cause) if deals.known(place) else impossible(game, deals, [card], cause)


def require_held(game: Game, deals: Deals, seat: Seat, name: str, card: Card) -> None:
    if not deals.require(seat, card):
        raise not_held(game, deals, seat, name, card)


@dataclass(frozen=True)
class Refusals:
    """Why a play cannot have turned out as it is told."""

    game: Game
    names: tuple[str, ...]
    play: Play

    def of_misfit(self, misfit: MisfitError, deals: Deals, outcome: Facts) -> RuleError:
        """No deal fits `outcome`."""
        game, fact, card, name = self.game, misfit.fact, misfit.card, self.names[misfit.seat]
        match fact:
            case Drew() | Exchanged():
                cards = known(fact.drawn if isinstance(fact, Exchanged) else (card,))
                drawn = ", ".join(cards) if isinstance(fact, Exchanged) else a(card)
                return impossible(game, deals, cards, f"{whom(name)} cannot draw {drawn} here")
            case Related(tied=True):
                return RuleError(f"that {self.play.card} cannot tie: the two cards cannot be equal")
            case Related():
                return self._cannot_lose(next(f.seat for f in outcome if isinstance(f, Out)))
            case Among():
                return self._not_among(fact, deals)
            case Swapped():
                name = self.names[fact.other if misfit.seat == fact.seat else fact.seat]
        assert card
        return not_held(game, deals, misfit.seat, name, card)

    def of_card(self, condition: Among, card: Card) -> RuleError:
        """The outcome needs another card than the one told."""
        played = self.play.card
        if condition.reason is Reason.ALLOWED:
            name = whom(self.names[condition.seat])
            return RuleError(f"{name} cannot be holding {a(card)} while playing {a(played)}")
        if condition.reason is Reason.BUST:
            return RuleError(f"{a(played)} and {a(card)} are too low to put their holder out")
        if condition.reason is Reason.HIT:
            then = "is out with" if self.game.action[played].has(PutOut) else "discards"
            return RuleError(f"the {played} named {self.play.named}, so nobody {then} {a(card)}")
        if condition.reason is Reason.FATAL:
            fatal = self._any(condition.cards)
            return RuleError(f"{a(played)} puts out only a player who discards the {fatal}")
        return RuleError(f"{a(card)} does not fit the way that this {played} turned out")

    def of_change(self, event: Event, is_miss: bool) -> RuleError:
        """The event tells of another outcome than those before it."""
        played, name = self.play.card, self.names[event.seat]
        if is_miss:
            what = "not out" if isinstance(event, IsOut | Discards) else "given no choice"
            return RuleError(f"the {played} missed, so {who(name, 'is')} {what}")
        if self.game.action[played].has(Compare):
            return self._cannot_lose(event.seat)
        return RuleError(f"this {played} was said to turn out another way")

    def _not_among(self, fact: Among, deals: Deals) -> RuleError:
        name, play = self.names[fact.seat], self.play
        if fact.reason is Reason.ALLOWED:
            return self._barred(fact)
        if fact.reason is Reason.MISS:
            held = f"the {self._any(deals.options(fact.seat))}"
            return RuleError(f"that {play.card} cannot miss: {who(name, 'holds')} {held}")
        if len(fact.cards) == 1:
            return not_held(self.game, deals, fact.seat, name, *fact.cards)
        if fact.reason is Reason.BUST:
            return RuleError(f"{whom(name)} cannot have a hand that is too high here")
        wanted = a(play.number) if fact.reason is Reason.HIT else "a card that is safe to discard"
        return RuleError(f"{whom(name)} cannot be holding {wanted}, given what came before")

    def _barred(self, fact: Among) -> RuleError:
        barring, name = set(self.game.cards) - fact.cards, self.names[fact.seat]
        if all(busting(self.game, (self.play.card, other)) for other in barring):
            return RuleError(f"{who(name, 'is')} out on drawing that hand, and plays nothing")
        forced = self._any(barring)
        return RuleError(f"the {forced} must be played when the other card is {a(self.play.card)}")

    def _cannot_lose(self, seat: Seat) -> RuleError:
        played = self.play.card
        higher = Compare(higher_is_out=True) in self.game.action[played].steps
        rule = f"only the {'higher' if higher else 'lower'} card is out"
        return RuleError(f"{whom(self.names[seat])} cannot lose this {played}: {rule}")

    def _any(self, cards: Iterable[Card]) -> str:
        return listed(self.game.sorted(cards), "or")
