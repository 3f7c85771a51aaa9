"""From what a line says to the events that it means at that point of the round."""

from collections.abc import Sequence
from dataclasses import replace

from loveletter.records.card_lists import CardList
from loveletter.records.clauses import Clause
from loveletter.records.errors import RecordError
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.rules import (
    Card,
    Discards,
    Draws,
    Event,
    Gets,
    Holds,
    IsOut,
    Plays,
    Returns,
    RoundLog,
    RuleError,
    Seat,
    Shows,
    Wins,
)

_ONE_EVENT: dict[Verb, type[Holds | Shows | Gets | Discards]] = {
    Verb.WAS_DEALT: Holds,
    Verb.HOLDS: Holds,
    Verb.SHOWS: Shows,
    Verb.GETS: Gets,
    Verb.DISCARDS: Discards,
}
_SPARING = {
    Card.GUARD: (Outcome.MISS, Outcome.NOTHING),
    Card.BARON: (Outcome.TIE, Outcome.NOTHING),
}


def plain_event(clause: Clause) -> Event | None:
    """The event of a clause taken at its word, unless it has no meaning outside a round."""
    verb, seat, card = clause.verb, clause.seat, clause.card
    if verb is Verb.IS_OUT:
        return IsOut(seat, card)
    if verb is Verb.WINS and not card:
        return Wins(seat)
    if clause.cards and len(clause.cards.readings) == 1:
        return (Draws if verb is Verb.DRAWS else Returns)(seat, clause.cards.cards())
    if card and verb is Verb.PLAYS and clause.outcome in (None, Outcome.MISS, Outcome.TIE):
        return Plays(seat, card, clause.other, clause.guess, clause.outcome is not None)
    return _ONE_EVENT[verb](seat, card) if card and verb in _ONE_EVENT else None


class Telling:
    """A round that is told a line at a time.

    A clause means its plain event wherever the rules allow that. Only where they do not, and no
    card is at work that the clause could be about, is it taken in another sense.
    """

    def __init__(self, log: RoundLog) -> None:
        self.log = log
        self.notes: list[str] = []
        """What the last line should be told of."""
        self._before_play: RoundLog | None = None
        self._kept: Clause | None = None

    def tell(self, clauses: Sequence[Clause]) -> None:
        self.notes, start = [], len(self.log.events)
        for clause in clauses:
            self._tell(clause)
            self._check_kept()
        # A review finds each move by its line.
        if sum(isinstance(e, Plays | Returns) for e in self.log.events[start:]) > 1:
            raise RecordError("a line has one move: put the next play or return on a new line")

    def _tell(self, clause: Clause) -> None:
        seat, card = clause.seat, clause.card
        match clause.verb:
            case Verb.DRAWS | Verb.RETURNS:
                self._several_cards(clause)
            case Verb.IS_OUT:
                self._add(IsOut(seat, card))
            case Verb.WINS:
                self._wins(seat, card)
            case Verb.WINS_BARON:
                loser = self._partner(seat, "wins", Card.BARON)
                self._add(IsOut(loser))
                if card:
                    self._add(Shows(seat, card))
            case Verb.LOSES:
                self._partner(seat, "loses", Card.BARON)
                self._add(IsOut(seat, card))
            case Verb.IS_PROTECTED:
                if not self._is_protected(seat):
                    raise RecordError(f"{self.log.names[seat]} is not protected by a Handmaid")
            case Verb.TURNS_OUT:
                self._turns_out(clause.outcome)
            case _:
                assert card
                self._one_card(clause, card)

    def _one_card(self, clause: Clause, card: Card) -> None:
        seat = clause.seat
        match clause.verb:
            case Verb.PLAYS:
                self._plays(Plays(seat, card, clause.other, clause.guess), clause.outcome)
            case Verb.WAS_DEALT:
                self._add(Holds(seat, card))
            case Verb.HOLDS:
                self._add(Holds(seat, card), Shows(seat, card), *self._as_revealed(seat, card))
            case Verb.SHOWS:
                self._add(Shows(seat, card), *self._as_revealed(seat, card))
            case Verb.SEES:
                self._add(Shows(self._seen_by(seat, clause.other), card))
            case Verb.GETS:
                self._gets(seat, card, clause.other)
            case Verb.GIVES:
                self._add(Gets(self._partner(seat, "gives", Card.KING, clause.other), card))
            case Verb.DISCARDS:
                self._discards(seat, card)
            case Verb.KEEPS:
                if not self._play or (self._play.seat, self._play.card) != (seat, Card.CHANCELLOR):
                    raise RecordError("'keeps' is for the player of a Chancellor just played")
                self._kept = clause
            case Verb.UNSAID:
                self._unsaid(seat, card)

    @property
    def _turn(self) -> tuple[Event, ...]:
        """The last play and the events since."""
        events = self.log.events
        plays = (at for at in reversed(range(len(events))) if isinstance(events[at], Plays))
        return events[next(plays, len(events)) :]

    @property
    def _play(self) -> Plays | None:
        return next((event for event in self._turn if isinstance(event, Plays)), None)

    def _has_told(self, *kinds: type[Event]) -> bool:
        return any(isinstance(event, kinds) for event in self._turn)

    def _add(self, plain: Event, *otherwise: Event) -> None:
        """Adds the first event that fits. If none does, the refusal is that of the plain one."""
        try:
            self.log = self.log.then(plain)
        except RuleError:
            if not (fitting := next(filter(self._fits, otherwise), None)):
                raise
            self.log = self.log.then(fitting)

    def _fits(self, event: Event) -> bool:
        try:
            self.log.then(event)
        except RuleError:
            return False
        return True

    def _plays(self, play: Plays, outcome: Outcome | None) -> None:
        before = self.log
        if play.card is Card.HANDMAID and play.target == play.seat:
            play = replace(play, target=None)
        if outcome in (Outcome.MISS, Outcome.TIE):
            play = replace(play, nobody_out=True)
        try:
            self._add(play)
        except RuleError:
            if not self._has_no_target(play):
                raise
            self._add(Plays(play.seat, play.card))
        self._before_play = before
        if outcome not in (None, Outcome.MISS, Outcome.TIE):
            self._turns_out(outcome)

    def _has_no_target(self, play: Plays) -> bool:
        """Whether every rival is out or protected, so that it is no matter where the card aims."""
        log = self.log
        if log.game.action[play.card].aim is None or play.card is Card.PRINCE:
            return False
        return len(log.out | log.protected | {play.seat}) == log.game.players

    def _turns_out(self, outcome: Outcome | None) -> None:
        play = self._play
        if not play or not self._before_play or self._has_told(Draws, Wins):
            raise RecordError("an outcome belongs right after the card that it is about")
        if play.target is None:
            if outcome is Outcome.HIT:
                raise RecordError(f"this {play.card} has no target, and cannot hit")
        elif (outcome, play.card) == (Outcome.HIT, Card.GUARD):
            self._add(IsOut(play.target))
        elif outcome in _SPARING.get(play.card, ()):
            if not play.nobody_out:
                self.log = self._before_play.then(replace(play, nobody_out=True), *self._turn[1:])
        elif outcome in (Outcome.NOTHING, Outcome.NO_TARGET):
            name = self.log.names[play.target]
            raise RecordError(f"this {play.card} has an effect: {name} can be targeted")
        else:
            raise RecordError(f"only a Guard hits or misses and a Baron ties, not a {play.card}")

    def _several_cards(self, clause: Clause) -> None:
        seat, listed = clause.seat, clause.cards
        if listed:
            self._listed(Draws if clause.verb is Verb.DRAWS else Returns, seat, listed)
        elif seat in self.log.followed:
            raise RecordError("'draws' needs a card")

    def _listed(self, kind: type[Draws | Returns], seat: Seat, listed: CardList) -> None:
        count = 1
        if len(listed.readings) > 1 and self._play == Plays(seat, Card.CHANCELLOR):
            singles = (kind(seat, cards) for cards in listed.readings if len(cards) == 1)
            count = 1 if any(map(self._fits, singles)) else 2
        cards = listed.cards(count)
        self._add(kind(seat, cards))
        if note := listed.note(cards):
            self.notes.append(note)

    def _discards(self, seat: Seat, card: Card) -> None:
        play, event = self._play, Discards(seat, card)
        if play and play.card is Card.PRINCE and event == self._turn[-1]:
            self.notes.append("this repeats the Prince's discard: for a turn, write 'plays'")
        if self._is_at_work_on(seat) or self._fits(event) or not self._is_to_move(seat):
            self._add(event)
        else:
            self._plays(Plays(seat, card), None)

    def _is_at_work_on(self, seat: Seat) -> bool:
        """Whether a Prince or a Baron may yet take the card of `seat`."""
        play = self._play
        if not play or play.target is None or self._has_told(Discards, IsOut, Draws):
            return False
        if play.card is Card.BARON:
            return seat in (play.seat, play.target) and not play.nobody_out
        return play.card is Card.PRINCE and seat == play.target

    def _is_protected(self, seat: Seat) -> bool:
        """During the last turn, although the next may be the one that ends it."""
        plays = (e for e in reversed(self.log.events) if isinstance(e, Plays) and e.seat == seat)
        return next(plays, None) == Plays(seat, Card.HANDMAID)

    def _is_to_move(self, seat: Seat) -> bool:
        return seat == self.log.to_move if self._play else seat in self.log.starters

    def _gets(self, seat: Seat, card: Card, giver: Seat | None) -> None:
        play = self._play
        if giver is not None:
            self._partner(seat, "gets", Card.KING, giver)
        if play and play.card is Card.KING and play.target is not None:
            is_trader = seat in (play.seat, play.target)
            self._add(Gets(seat, card), *([] if is_trader else [Draws(seat, (card,))]))
        elif seat in self.log.followed:
            self._add(Gets(seat, card), Draws(seat, (card,)))
        else:
            self._add(Gets(seat, card), *([] if play else [Holds(seat, card)]))

    def _wins(self, seat: Seat, card: Card | None) -> None:
        self._add(Wins(seat))
        if card and any(self._fits(Shows(seat, other)) for other in self.log.game.cards):
            self._add(Shows(seat, card))
        elif card:
            self.notes.append(f"the {card} is left out, as the round is not told to its end")

    def _unsaid(self, seat: Seat, card: Card) -> None:
        """A name and a card are a play only where they can be nothing else."""
        play, event = self._play, Draws(seat, (card,))
        if play is None:
            is_in_doubt = seat not in self.log.followed
        else:
            is_in_doubt = seat in (play.seat, play.target) and play.target is not None
            is_in_doubt &= play.card is not Card.GUARD or play.guess == card
            is_in_doubt &= not self._has_told(Shows, Gets, Discards, IsOut, Draws)
            is_in_doubt &= not play.nobody_out
        if is_in_doubt or (seat in self.log.followed and self._fits(event)):
            name = self.log.names[seat]
            raise RecordError(f"say what {name} does with the {card}, like '{name} plays {card}'")
        self._plays(Plays(seat, card), None)

    def _as_revealed(self, seat: Seat, card: Card) -> list[Event]:
        """The card of a player who is out, or whom it puts out."""
        play = self._play
        is_hit = play and (play.target, play.guess) == (seat, card)
        return [IsOut(seat, card)] if is_hit or IsOut(seat) in self._turn else []

    def _seen_by(self, seat: Seat, owner: Seat | None) -> Seat:
        play = self._play
        if play and play.card is Card.PRIEST and play.seat == seat and play.target is not None:
            if owner in (None, play.target):
                return play.target
        elif play and play.card is Card.BARON and play.target is not None:
            if seat in (play.seat, play.target) and owner is None:
                return self._partner(seat, "sees", Card.BARON)
            if {seat, owner} == {play.seat, play.target}:
                return play.target if seat == play.seat else play.seat
        if owner is None or not self.log.is_over:
            name = self.log.names[seat]
            raise RecordError(
                f"no Priest or Baron shows {name} that card here: at the showdown, say who shows it"
            )
        return owner

    def _partner(self, seat: Seat, verb: str, card: Card, expected: Seat | None = None) -> Seat:
        """The other player of the Baron or King just played."""
        play = self._play
        if play and play.card is card and play.target is not None:
            other = play.target if seat == play.seat else play.seat
            if seat in (play.seat, play.target) and expected in (None, other):
                return other
        raise RecordError(f"'{verb}' is for the two players of a {card} just played")

    def _check_kept(self) -> None:
        kept = self._kept
        if kept and self._play != Plays(kept.seat, Card.CHANCELLOR):
            self._kept = None
        elif kept and self._has_told(Returns):
            self._kept = None
            if kept.card not in self.log.view(kept.seat).hand:
                raise RecordError(f"the cards returned do not leave a {kept.card} to keep")
