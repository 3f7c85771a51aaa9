"""A turn whose outcome is still being told: the ways it can have gone, over uncertain cards."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from loveletter.rules.board import Board
from loveletter.rules.cards import Card
from loveletter.rules.deals import Deals
from loveletter.rules.errors import IncompleteError, RuleError
from loveletter.rules.events import (
    Discards,
    Draws,
    Event,
    Gets,
    IsOut,
    Keeps,
    Plays,
    Returns,
    Shows,
)
from loveletter.rules.facts import (
    Among,
    Chose,
    Discarded,
    Drew,
    Exchanged,
    Fact,
    Facts,
    MatchWon,
    Out,
    Reason,
    Saw,
    Swapped,
    has_reason,
    is_miss_or_tie,
)
from loveletter.rules.fitting import (
    MisfitError,
    cards_told,
    filled,
    move_cards,
    narrow,
    places_drawn,
    undecided,
)
from loveletter.rules.game import Game, Seat
from loveletter.rules.moves import Play, lacks_look
from loveletter.rules.told.refusals import HOW_MANY, Refusals
from loveletter.rules.turn import Turn, known
from loveletter.rules.wording import a, who, whom, whose

# --- Which fact of an outcome an event tells, and which events could tell the rest.


class Matched(NamedTuple):
    """What an event makes of some outcomes, whatever the deal."""

    live: tuple[Facts, ...]
    """Those that have a place for it and that it does not contradict, with its cards in them."""
    before: Facts
    """The first that has a place for it."""
    after: Facts
    is_repeated: bool
    """Whether that one had a card told already, which the event may be telling again."""


@functools.lru_cache(maxsize=8192)
def matched(game: Game, outcomes: tuple[Facts, ...], event: Event) -> Matched | None:
    """`None` if no outcome has a place for the event."""
    places = [(outcome, place_of(outcome, event)) for outcome in outcomes]
    ways = [
        (way, _with_cards(game, way, place, event)) for way, place in places if place is not None
    ]
    if not ways:
        return None
    before, after = ways[0]
    live = tuple(way for _, way in ways if not contradiction(way))
    return Matched(
        live, before, after, any(cards_told(before)) or isinstance(before[-1], Exchanged)
    )


def place_of(outcome: Facts, event: Event) -> int | None:
    """Where the fact that `event` tells stands in `outcome`. A draw or return is told once."""
    return next((place for place, fact in enumerate(outcome) if _tells(event, fact)), None)


def _tells(event: Event, fact: Fact) -> bool:
    match event, fact:
        case Gets(), Swapped():
            return event.seat in (fact.seat, fact.other)
        case (Shows(), Saw()) | (Draws(), Drew(card=None)) | (Keeps(), Chose(discards=False)):
            return event.seat == fact.seat
        case Discards(), Discarded() | Out():  # People say "discards" of a card turned up, too.
            return event.seat == fact.seat
        case IsOut(), Out():
            return event.seat == fact.seat
        case Draws() | Returns(), Exchanged():
            return event.seat == fact.seat and None in fact.returned
    return False


def _with_cards(game: Game, outcome: Facts, place: int, event: Event) -> Facts:
    """`outcome` with the cards of `event` in the fact at `place`.

    It is remembered for other logs, so a card that is given by its name must not get into it.
    """
    fact = outcome[place]
    if isinstance(fact, Out) and any(_is_discard(f, fact.seat) for f in outcome):
        place = next(at for at, f in enumerate(outcome) if _is_discard(f, fact.seat))
        fact = outcome[place]
    match event, fact:
        case Gets(seat, card), Swapped():
            card = Card(card)
            fact = replace(fact, got=card) if seat == fact.seat else replace(fact, gave=card)
        case Draws(_, cards), Exchanged():
            fact = replace(fact, drawn=game.sorted(map(Card, cards)))
        case Returns(_, cards), Exchanged():
            fact = replace(fact, returned=tuple(map(Card, cards)))
        case Draws(seat, (card,)), Drew():
            fact = Drew(seat, Card(card))
        case Shows() | Discards() | IsOut(), Saw() | Discarded() | Out():
            fact = replace(fact, card=Card(event.card) if event.card else fact.card)
    return (*outcome[:place], fact, *outcome[place + 1 :])


def _is_discard(fact: Fact, seat: Seat) -> bool:
    return isinstance(fact, Discarded) and fact.seat == seat


def contradiction(outcome: Facts) -> tuple[Among, Card] | None:
    """A condition of `outcome` that a card told in it does not meet."""
    for _, seat, card in cards_told(outcome):
        for fact in outcome:
            if isinstance(fact, Among) and fact.seat == seat and card not in fact.cards:
                return fact, card
    return None


def telling_apart(game: Game, outcome: Facts) -> Iterator[Event]:
    """The events that would say that this is how a play turned out. A miss or tie has none."""
    for fact in outcome:
        if isinstance(fact, Chose) and not fact.discards:
            yield Keeps(fact.seat)
            return
        if isinstance(fact, Discarded | Out):
            kind = Discards if isinstance(fact, Discarded) else IsOut
            ways = (kind(fact.seat, card) for card in game.cards)
            place = outcome.index(fact)
            yield from (
                way for way in ways if not contradiction(_with_cards(game, outcome, place, way))
            )
            return


def filling_in(game: Game, outcome: Facts, facts: Facts, viewer: Seat) -> list[Event]:
    """The events that would give the next card that `viewer` saw in this outcome.

    `outcome` has the cards that were told, and `facts` also those that follow.
    """
    cards, emptied = game.cards, {fact.seat for fact in facts if isinstance(fact, Discarded)}
    for fact in facts:
        if isinstance(fact, Out) and not fact.card and fact.seat not in emptied:
            return [IsOut(fact.seat, card) for card in cards]
    for as_told, fact in zip(outcome, facts, strict=True):
        match as_told, fact:
            case _, Saw(card=None) if fact.viewer == viewer:
                return [Shows(fact.seat, card) for card in cards]
            case _, Swapped() if (viewer, None) in ((fact.seat, fact.got), (fact.other, fact.gave)):
                return [Gets(viewer, card) for card in cards]
            case Drew(card=None), _ if as_told.seat == viewer:
                return [Draws(viewer, (card,)) for card in cards]
            case Exchanged(seat, drawn, returned), _ if seat == viewer and None in returned:
                if all(drawn):
                    return [Returns(seat, order) for order in product(cards, repeat=len(drawn))]
                return [
                    Draws(seat, hand) for hand in combinations_with_replacement(cards, len(drawn))
                ]
    return []


# --- The turn itself.


class Fit(NamedTuple):
    """An outcome that some deal fits."""

    told: Facts
    facts: Facts
    """With the cards that follow from those told, as far as a followed player saw them."""
    kept: Card | None
    deals: Deals
    """After the outcome. It is shared, so copy it before changing it."""


@dataclass(slots=True)
class OpenTurn:
    """It is never changed: taking an event gives another."""

    board: Board
    names: tuple[str, ...]
    deals: Deals
    """With the card played, and before its outcome."""
    followed: frozenset[Seat]
    seat: Seat
    play: Play
    index: int
    outcomes: tuple[Facts, ...]
    live: tuple[Facts, ...]
    """The outcomes that the events have not ruled out, each with the cards told."""
    _fit: Fit | None = None

    @property
    def fit(self) -> Fit:
        """What is presumed: the first of `live` that can be. It raises why, if none can."""
        if self._fit is None:
            try:
                self._fit = self._fitted(self.live[0])
            except RuleError:
                if not (other := next(self._fits(self.live[1:]), None)):
                    raise
                self._fit = other
        return self._fit

    @property
    def is_decided(self) -> bool:
        return len(self.live) == 1

    @property
    def awaits_answer(self) -> bool:
        return not self.is_decided and any(isinstance(fact, Chose) for fact in self.fit.facts)

    @property
    def awaits_return(self) -> bool:
        told = self.fit.told
        return bool(told) and isinstance(last := told[-1], Exchanged) and None in last.returned

    @property
    def has_a_choice(self) -> bool:
        return any(isinstance(fact, Chose) for outcome in self.live for fact in outcome)

    def check(self) -> None:
        """Refuse the turn if no deal fits it. With nothing told or barred, some outcome must."""
        first, is_told = self.live[0], self.live is not self.outcomes
        if is_told or has_reason(first, Reason.ALLOWED) or has_reason(first, Reason.BUST):
            self.fit  # noqa: B018

    def over(self, deals: Deals) -> "OpenTurn":
        """The turn once more is known of the cards before it."""
        return replace(self, deals=deals, _fit=None)

    def stating(self, event: Plays) -> "OpenTurn":
        """The turn with what its event says of the outcome."""
        live, card = self.live, self.play.card
        if event.nobody_out and not (live := tuple(filter(is_miss_or_tie, live))):
            raise RuleError(
                "only a Guard can miss and only a Baron can tie, and each needs a target"
            )
        if event.hit and not (live := tuple(way for way in live if has_reason(way, Reason.HIT))):
            raise RuleError(f"this {card} cannot hit: that takes a target and a guess")
        return self if live is self.live else self._with(live)

    def taking(self, event: Event) -> "OpenTurn | None":
        """The turn with `event` in it, if that is part of its outcome."""
        live = self.live
        if isinstance(event, Draws):
            # A draw that the presumed outcome does not call for starts the next turn.
            live = (told := self.fit.told,)
            if not (told and isinstance(told[-1], (Drew, Exchanged))):
                return None
        if not (found := matched(self.board.game, live, event)):
            self._check_unrelated(event)
            return None
        if isinstance(event, (Draws, Returns)):
            self._check_count(event)
        if found.is_repeated:
            self._check_repeated(event, found.before, found.after)
        if not found.live and (clash := contradiction(found.after)):
            raise self._refusals.of_card(*clash)
        return self._with(found.live)

    def awaited(self, viewer: Seat) -> list[Event]:
        """Candidates for the next thing that `viewer` sees of this turn and has yet to tell."""
        game = self.board.game
        if self.is_decided:
            return filling_in(game, self.fit.told, self.fit.facts, viewer)
        events = (event for way in self.live for event in telling_apart(game, way))
        return list(dict.fromkeys(events))

    def so_far(self, drew: Card | None) -> Turn:
        """The turn, while it waits for a decision."""
        return Turn.of(self.seat, self.play, drew, self.fit.kept, undecided(self.fit.facts))

    def closed(self, drew: Card | None) -> tuple[Turn, Deals]:
        """The turn as it is presumed to have gone, and the deals after it."""
        _, facts, kept, deals = self.fit
        for fact in facts:
            if isinstance(fact, (Discarded, Out)):
                self._check_complete()
                break
        deals, last = deals.copy(), facts[-1] if facts else None
        if isinstance(last, Exchanged) and self.awaits_return:
            deals.put_back(self.seat, last.returned)
            if all(last.drawn) and set(last.drawn) == {kept}:
                facts = (*facts[:-1], replace(last, returned=last.drawn))
        return Turn.of(self.seat, self.play, drew, kept, facts), deals

    def assumption(self) -> str | None:
        """What closing the turn takes on trust, if the writer should hear of it."""
        play = self.play
        if play.target is None or play.named is not None:
            return None
        facts = self.fit.facts
        if lacks_look(self.board.game, self.seat, play):
            return f"whom {whose(self.names[self.seat])} {play.card} looked at is not known"
        if has_reason(facts, Reason.MISS):
            return f"the card that {whose(self.names[self.seat])} {play.card} named was forgotten"
        if is_miss_or_tie(facts) and any(self._other_fits()):
            pair = " and ".join(whom(self.names[seat]) for seat in (self.seat, *play.targets))
            return f"nobody is said to be out, so {pair} are assumed to have tied"
        return None

    def _with(self, live: tuple[Facts, ...]) -> "OpenTurn":
        play = self.seat, self.play, self.index, self.outcomes
        return OpenTurn(self.board, self.names, self.deals, self.followed, *play, live)

    @property
    def _refusals(self) -> Refusals:
        return Refusals(self.board.game, self.names, self.play)

    def _fitted(self, outcome: Facts) -> Fit:
        deals, followed = self.deals.copy(), self.followed
        try:
            narrow(deals, outcome)
            kept = deals.known(self.seat) if self.seat in followed else None
            facts = filled(outcome, deals.known, followed)
            move_cards(deals, facts)
        except MisfitError as misfit:
            raise self._refusals.of_misfit(misfit, deals, outcome) from None
        if facts and isinstance(facts[-1], (Drew, Exchanged)):
            facts = self._with_draws(facts, deals)
        return Fit(outcome, facts, kept, deals)

    def _with_draws(self, facts: Facts, deals: Deals) -> Facts:
        """Fill in a followed player's draw if it follows, and put back what is told to be."""
        match last := facts[-1]:
            case Drew(seat, None) if seat in self.followed and Discarded(seat) not in facts:
                return (*facts[:-1], Drew(seat, deals.known(seat)))
            case Exchanged(seat, drawn, returned):
                if seat in self.followed and not all(drawn):
                    cards = known(tuple(map(deals.known, places_drawn(last))))
                    drawn = self.board.game.sorted(cards) if len(cards) == len(drawn) else drawn
                if all(returned) and not deals.put_back(seat, returned):
                    cause = f"{whom(self.names[seat])} cannot return {', '.join(known(returned))}"
                    raise RuleError(f"{cause} here: only cards in hand go back")
                return (*facts[:-1], Exchanged(seat, drawn, returned))
        return facts

    def _other_fits(self) -> Iterator[Fit]:
        return self._fits(self.live[self.live.index(self.fit.told) + 1 :])

    def _fits(self, outcomes: Sequence[Facts]) -> Iterator[Fit]:
        for outcome in outcomes:
            try:
                yield self._fitted(outcome)
            except RuleError:
                continue

    def _check_unrelated(self, event: Event) -> None:
        """Refuse an event that no live outcome has a place for, if it contradicts them."""
        if not isinstance(event, (IsOut, Discards, Keeps)):
            return
        is_miss = all(has_reason(outcome, Reason.MISS) for outcome in self.live)
        is_of_another = any(place_of(way, event) is not None for way in self.outcomes)
        if is_of_another or (is_miss and event.seat == self.play.target):
            raise self._refusals.of_change(event, is_miss)
        can_win = any(isinstance(fact, MatchWon) for outcome in self.live for fact in outcome)
        if can_win and self.play.target == event.seat:
            raise RuleError(f"this {self.play.card}'s hit ends the match, and nothing follows")

    def _check_count(self, event: Draws | Returns) -> None:
        self._check_discards()
        last, card, count = self.fit.told[-1], self.play.card, len(event.cards)
        if isinstance(last, Exchanged) and count != len(last.drawn):
            verb = "draw" if isinstance(event, Draws) else "return"
            raise RuleError(f"this {card} must {verb} {HOW_MANY[len(last.drawn)]}, not {count}")
        if isinstance(last, Drew) and count != 1:
            draws = who(self.names[event.seat], "draws")
            raise RuleError(f"{draws} one card after {a(card)}, not {count}")

    def _check_repeated(self, event: Event, before: Facts, after: Facts) -> None:
        """Refuse an event that tells of a card again, as another."""
        name, now = self.names[event.seat], {(f.seat, s): c for f, s, c in cards_told(after)}
        for fact, seat, card in cards_told(before):
            if (other := now[fact.seat, seat]) != card:
                if isinstance(fact, Discarded):
                    raise RuleError(f"{whom(name)} discarded {a(card)}, not {a(other)}")
                raise RuleError(
                    f"{whom(name)} cannot be holding {a(other)}, given what came before"
                )
        match before[-1], after[-1]:
            case Exchanged(_, old), Exchanged(_, new) if all(old) and old != new:
                raise RuleError(f"{whom(name)} cannot draw {', '.join(known(new))} here")

    def _check_discards(self) -> None:
        for fact in self.fit.facts:
            if isinstance(fact, Discarded) and not fact.card:
                raise self._untold(f"what {who(self.names[fact.seat], 'discards')}")

    def _check_complete(self) -> None:
        self._check_discards()
        facts = self.fit.facts
        for out in (fact for fact in facts if isinstance(fact, Out)):
            if any(_out(other.facts) != out.seat for other in self._other_fits()):
                raise self._untold("who is out")
            has_discarded = any(isinstance(f, Discarded) and f.seat == out.seat for f in facts)
            if not (out.card or has_discarded) and len(self.board.survivors) > 2:
                raise self._untold(f"which card {who(self.names[out.seat], 'is')} out with")

    def _untold(self, what: str) -> IncompleteError:
        return IncompleteError(f"say {what} after this {self.play.card}", self.index)


def _out(facts: Sequence[object]) -> Seat | None:
    return next((fact.seat for fact in facts if isinstance(fact, Out)), None)
