"""A round taken up from what lies on the table, with no history."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from loveletter.rules.cards import Card
from loveletter.rules.errors import RuleError
from loveletter.rules.facts import Backed, Saw
from loveletter.rules.game import Game, Seat, checked_card, checked_seat
from loveletter.rules.steps import Bet, Exchange, Fatal, Mark, Protect, Step
from loveletter.rules.wording import a, who, whom, whose


class Part(StrEnum):
    """What a snapshot can say of a player."""

    PILE = "pile"
    OUT = "out"
    PROTECTED = "protected"
    MARKED = "marked"
    BET = "bet"


class SnapshotError(RuleError):
    """A table that cannot be. `part` is at fault, and `seat` is whom it is about, if anyone."""

    def __init__(self, message: str, part: Part = Part.PILE, seat: Seat | None = None) -> None:
        super().__init__(message)
        self.part, self.seat = part, seat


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
        for fault in self._faults_of_the_deck(game, face_up):
            raise fault
        for seat, name in enumerate(names):
            for cause, part in self._faults_of(game, seat, name):
                raise SnapshotError(cause, part, seat)
        standing = (card for seat in self.survivors for card in self.piles[seat])
        if self.marked is not None and not _doing(game, Mark, standing):
            cause = "nobody can be marked: no player who is in has played a card that marks"
            raise SnapshotError(cause, Part.MARKED, self.marked)

    def assumptions(self, game: Game, names: Sequence[str], mover: Seat) -> tuple[str, ...]:
        """What advice has to take on trust, when `mover` takes the first turn from this table."""
        return tuple(self._assumptions(game, names, mover))

    def _assumptions(self, game: Game, names: Sequence[str], mover: Seat) -> Iterator[str]:
        yield (
            "the round is taken up from the table, so earlier guesses, looks and choices tell "
            "nothing of any hand, to you or to a rival"
        )
        if exchanged := _doing(game, Exchange, self.cards):
            yield f"any cards that {a(exchanged[0])} put under the deck count as shuffled into it"
        backers = [seat for seat, _ in self.bets]
        for seat, (name, pile) in enumerate(zip(names, self.piles, strict=True)):
            is_open = seat != mover and seat not in self.protected | self.out | {self.marked}
            if is_open and _doing(game, Protect, pile[-1:]):
                yield (
                    f"{whose(name)} pile ends in {a(pile[-1])}, but {who(name, 'is')} not said "
                    "to be protected, and so can be chosen"
                )
            # The last card of a player who is out was never played.
            bets = _doing(game, Bet, pile[:-1] if seat in self.out else pile)
            if len(bets) > backers.count(seat):
                yield f"no bet is given for {whose(name)} {bets[0]}, so it pays nothing"
        last = max(self.survivors, key=lambda seat: (seat - mover) % game.players)
        if self.marked is None and (marks := _doing(game, Mark, self.piles[last][-1:])):
            yield f"no mark is given for {whose(names[last])} {marks[0]}, so nobody is marked"

    def _faults_of_the_deck(self, game: Game, face_up: Sequence[Card]) -> Iterator[SnapshotError]:
        shown, seen = Counter((*face_up, *self.cards)), Counter(face_up)
        for seat, pile in enumerate(self.piles):
            seen.update(pile)
            for card in pile:
                if seen[card] > (copies := game.deck[game.index[card]]):
                    cause = f"the table shows {shown[card]} of the {card}"
                    yield SnapshotError(f"{cause}, and the deck has {copies}", Part.PILE, seat)
        if len(self.survivors) < 2:
            yield SnapshotError("the round is over: fewer than two players are in", Part.OUT)
        if self.deck_size(game) < 1:
            yield SnapshotError("the round is over: these piles leave no card to draw")

    def _faults_of(self, game: Game, seat: Seat, name: str) -> Iterator[tuple[str, Part]]:
        pile, is_out = self.piles[seat], seat in self.out
        its_pile, they_are = f"{whose(name)} pile", who(name, "is")
        fatal = [card for card in pile if isinstance(game.trait[card], Fatal)]
        if is_out and not pile:
            yield f"{they_are} out, so {its_pile} needs the last card held", Part.OUT
        if fatal and not is_out:
            yield f"{its_pile} has {a(fatal[0])}, so {they_are} out", Part.PILE
        if is_out and seat in self.protected:
            yield f"{they_are} out, and cannot be protected", Part.PROTECTED
        if seat == self.marked and (is_out or seat in self.protected):
            state = "out" if is_out else "protected"
            yield f"{they_are} {state}, and cannot be marked", Part.MARKED
        if seat in self.protected and not _doing(game, Protect, pile):
            yield (
                f"{whom(name)} cannot be protected: no card in {its_pile} protects",
                Part.PROTECTED,
            )
        if sum(backer == seat for backer, _ in self.bets) > len(_doing(game, Bet, pile)):
            yield f"{whom(name)} cannot have that bet: no card in {its_pile} makes it", Part.BET
        if (seat, seat) in self.bets:
            yield f"{whose(name)} bet must be on a rival", Part.BET


def _doing(game: Game, kind: type[Step], cards: Iterable[Card]) -> list[Card]:
    return [card for card in cards if game.action[card].has(kind)]
