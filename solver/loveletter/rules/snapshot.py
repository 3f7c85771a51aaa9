"""A round taken up from what lies on the table, with no history."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from loveletter.rules.cards import Card
from loveletter.rules.errors import RuleError
from loveletter.rules.facts import Backed, Saw
from loveletter.rules.game import Game, Seat, checked_card, checked_seat
from loveletter.rules.steps import Bet, Fatal, Mark, Protect, Step
from loveletter.rules.wording import a, who, whom, whose


@dataclass(frozen=True)
class Snapshot:
    """The table just before a turn's draw. Nobody need be able to say how it came about."""

    piles: tuple[tuple[Card, ...], ...]
    """Each seat's discards, oldest first, with the last card of a player who is out."""
    out: frozenset[Seat] = frozenset()
    protected: frozenset[Seat] = frozenset()
    marked: Seat | None = None
    """Whom the Sycophant that was just played has marked."""
    bets: tuple[tuple[Seat, Seat], ...] = ()
    """The player of each Jester, and whom they backed."""
    known: tuple[Saw, ...] = ()
    """The rivals' cards that a player knows. A log takes them as `Holds` events instead."""

    def __post_init__(self) -> None:
        piles, bets = tuple(map(tuple, self.piles)), tuple(sorted(map(tuple, self.bets)))
        seats = {"out": frozenset(self.out), "protected": frozenset(self.protected)}
        self.__dict__.update(seats, piles=piles, bets=bets)

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for pile in self.piles for card in pile)

    @property
    def survivors(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in range(len(self.piles)) if seat not in self.out)

    def deck_size(self, game: Game) -> int:
        """The cards left to draw, before this turn's draw."""
        return sum(game.deck) - game.face_up - 1 - len(self.cards) - len(self.survivors)

    def backings(self, game: Game) -> tuple[Backed, ...]:
        return tuple(
            Backed(seat, other, _doing(game, Bet, self.piles[seat])[0]) for seat, other in self.bets
        )

    def seen_by(self, viewer: Seat) -> "Snapshot":
        return replace(self, known=tuple(saw for saw in self.known if saw.viewer == viewer))

    def check(self, game: Game, names: Sequence[str], face_up: Sequence[Card] = ()) -> None:
        """Refuse a table that cannot be, with the cause."""
        if len(self.piles) != game.players:
            raise RuleError(f"{game.players} players need as many piles, not {len(self.piles)}")
        marked = () if self.marked is None else (self.marked,)
        for seat in (*self.out, *self.protected, *marked, *(s for bet in self.bets for s in bet)):
            checked_seat(game, seat)
        for card in self.cards:
            checked_card(game, card)
        faults = self._faults_of_the_deck(game, face_up), self._faults_of_the_players(game, names)
        for fault in (*faults[0], *faults[1]):
            raise RuleError(fault)

    def _faults_of_the_deck(self, game: Game, face_up: Sequence[Card]) -> Iterator[str]:
        for card, count in Counter((*face_up, *self.cards)).items():
            if count > (copies := game.deck[game.index[card]]):
                yield f"the table shows {count} of the {card}, and the deck has {copies}"
        if len(self.survivors) < 2:
            yield "the round is over: fewer than two players are in"
        if self.deck_size(game) < 1:
            yield "the round is over: these piles leave no card to draw"

    def _faults_of_the_players(self, game: Game, names: Sequence[str]) -> Iterator[str]:
        backers = [seat for seat, _ in self.bets]
        for seat, (name, pile) in enumerate(zip(names, self.piles, strict=True)):
            fatal = [card for card in pile if isinstance(game.trait[card], Fatal)]
            if seat in self.out and not pile:
                yield f"{who(name, 'is')} out, so {whose(name)} pile needs the last card held"
            if fatal and seat not in self.out:
                yield f"{whose(name)} pile has {a(fatal[0])}, so {who(name, 'is')} out"
            if seat in self.out and (seat in self.protected or seat == self.marked):
                yield f"{who(name, 'is')} out, and cannot be protected or marked"
            if seat in self.protected and seat == self.marked:
                yield f"{who(name, 'is')} protected, and cannot be marked"
            if seat in self.protected and not _doing(game, Protect, pile):
                yield f"{whom(name)} cannot be protected: no card in {whose(name)} pile protects"
            if backers.count(seat) > len(_doing(game, Bet, pile)):
                yield f"{whom(name)} cannot have that bet: no card in {whose(name)} pile makes it"
            if (seat, seat) in self.bets:
                yield f"{whose(name)} bet must be on a rival"
        standing = (card for seat in self.survivors for card in self.piles[seat])
        if self.marked is not None and not _doing(game, Mark, standing):
            yield "nobody can be marked: no player who is in has played a card that marks"


def _doing(game: Game, kind: type[Step], cards: Iterable[Card]) -> list[Card]:
    return [card for card in cards if game.action[card].has(kind)]
