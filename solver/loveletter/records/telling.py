"""From what a line says to the events that it means at that point of the round."""

from collections.abc import Sequence
from dataclasses import replace

from loveletter.records.card_lists import CardList
from loveletter.records.clauses import Clause
from loveletter.records.errors import RecordError
from loveletter.records.last_turn import LastTurn
from loveletter.records.spellings import cards_that, row_of
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.rules import (
    Card,
    Discards,
    Draws,
    Edition,
    Event,
    Gets,
    Holds,
    IsOut,
    Keeps,
    Plays,
    Returns,
    RoundLog,
    RuleError,
    Seat,
    Shows,
    Wins,
)
from loveletter.rules.moves import cards_named, target_sets
from loveletter.rules.steps import (
    Busts,
    Compare,
    Guess,
    Look,
    Protect,
    PutOut,
    Redraw,
    Step,
    Swap,
)
from loveletter.rules.wording import a, listed, who, whom

_ONE_EVENT: dict[Verb, type[Holds | Shows | Gets | Discards]] = {
    Verb.WAS_DEALT: Holds,
    Verb.HOLDS: Holds,
    Verb.SHOWS: Shows,
    Verb.GETS: Gets,
    Verb.DISCARDS: Discards,
}
_SPARING = (Outcome.MISS, Outcome.TIE)
_STEPS_OF: dict[Outcome | None, tuple[type[Step], ...]] = {
    Outcome.HIT: (Guess,),
    Outcome.MISS: (Guess,),
    Outcome.TIE: (Compare,),
    Outcome.NOTHING: (Guess, Compare),
}


def plain_event(clause: Clause, edition: Edition) -> Event | None:
    """The event of a clause taken at its word, unless it has no meaning outside a round."""
    verb, seat, card = clause.verb, clause.seat, clause.card
    if verb is Verb.IS_OUT:
        return IsOut(seat, *clause.cards.cards()) if clause.cards else IsOut(seat, card)
    if verb in (Verb.WINS, Verb.KEEPS) and not card:
        return Wins(seat) if verb is Verb.WINS else Keeps(seat)
    if verb in (Verb.DRAWS, Verb.RETURNS) and clause.cards and len(clause.cards.readings) == 1:
        return (Draws if verb is Verb.DRAWS else Returns)(seat, clause.cards.cards())
    if card and verb is Verb.PLAYS:
        play = _play_in(clause, card, edition)
        return play if play.nobody_out or play.hit or not clause.outcome else None
    return _ONE_EVENT[verb](seat, card) if card and verb in _ONE_EVENT else None


def _play_in(clause: Clause, card: Card, edition: Edition) -> Plays:
    """With its outcome, unless that takes an event of its own."""
    target, second = clause.other, clause.second
    if target is not None and second is not None and second < target:
        target, second = second, target
    is_spared = clause.outcome in _SPARING
    hit = clause.outcome is Outcome.HIT and not row_of(edition, card).action.has(PutOut)
    more = clause.number, second, clause.look, hit
    return Plays(clause.seat, card, target, clause.guess, is_spared, *more)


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
            case Verb.HOLDS | Verb.IS_OUT if clause.cards:
                self._both_cards(clause.verb, seat, *clause.cards.cards())
            case Verb.IS_OUT:
                self._add(IsOut(seat, card))
            case Verb.WINS:
                self._wins(seat, card)
            case Verb.WINS_COMPARISON:
                self._add(IsOut(self._partner(seat, "wins", Compare)))
                if card:
                    self._add(Shows(seat, card))
            case Verb.LOSES:
                self._partner(seat, "loses", Compare)
                self._add(IsOut(seat, card))
            case Verb.IS_PROTECTED:
                self._check_protected(seat)
            case Verb.TURNS_OUT:
                self._turns_out(clause.outcome)
            case Verb.KEEPS:
                self._keeps(clause)
            case Verb.DISCARDS:
                self._discards(seat, card or self._only_discard(seat))
            case _:
                assert card
                self._one_card(clause, card)

    def _one_card(self, clause: Clause, card: Card) -> None:
        seat = clause.seat
        match clause.verb:
            case Verb.PLAYS:
                self._plays(_play_in(clause, card, self.log.game.edition), clause.outcome)
            case Verb.WAS_DEALT:
                self._add(Holds(seat, card))
            case Verb.HOLDS:
                self._add(Holds(seat, card), Shows(seat, card), *self._as_revealed(seat, card))
            case Verb.SHOWS:
                self._add(Shows(seat, card), *self._as_revealed(seat, card))
            case Verb.SEES:
                self._sees(seat, card, clause.other)
            case Verb.GETS:
                self._gets(seat, card, clause.other)
            case Verb.GIVES:
                self._add(Gets(self._partner(seat, "gives", Swap, clause.other), card))
            case Verb.UNSAID:
                self._unsaid(seat, card)

    @property
    def _turn(self) -> LastTurn:
        return LastTurn.of(self.log)

    def _a_card_that(self, *kinds: type[Step]) -> str:
        return listed(cards_that(self.log.game.edition, *kinds) or ["card"], "or")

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

    def _plays(self, play: Plays, outcome: Outcome | None = None) -> None:
        before = self.log
        if before.game.action[play.card].has(Protect) and play.target == play.seat:
            play = replace(play, target=None)
        try:
            self._add(play)
        except RuleError:
            if not self._has_no_target(play):
                raise
            self._add(Plays(play.seat, play.card))
            if (marked := before.marked) is not None:
                name = who(before.names[marked], "is")
                self.notes.append(f"{name} marked, so this {play.card} does nothing")
        self._before_play = before
        if outcome not in (None, *_SPARING):
            self._turns_out(outcome)

    def _has_no_target(self, play: Plays) -> bool:
        """Whether the card can choose nobody, so that it is no matter where it aims."""
        log = self.log
        aim, closed = log.game.action[play.card].aim, log.out | log.protected | {play.seat}
        rivals = tuple(seat for seat in range(log.game.players) if seat not in closed)
        return aim is not None and not target_sets(aim, play.seat, rivals, log.marked)

    def _turns_out(self, outcome: Outcome | None) -> None:
        turn = self._turn
        play, has_redrawn = turn.play, turn.offers_a_choice and turn.has_told(Discards)
        if not play or not self._before_play or (turn.has_told(Draws, Wins) and not has_redrawn):
            raise RecordError("an outcome belongs right after the card that it is about")
        if play.target is None:
            if outcome is Outcome.HIT:
                raise RecordError(f"this {play.card} has no target, and cannot hit")
        elif outcome is Outcome.HIT and turn.does(PutOut):
            self._add(IsOut(play.target))
        elif any(map(turn.does, _STEPS_OF.get(outcome, ()))):
            is_hit = outcome is Outcome.HIT
            stated = replace(play, hit=play.hit or is_hit, nobody_out=play.nobody_out or not is_hit)
            self.log = self._before_play.then(stated, *turn.since)
        elif outcome in (Outcome.HIT, *_SPARING):
            guess, compare = self._a_card_that(Guess), self._a_card_that(Compare)
            rule = f"only {a(guess)} hits or misses and {a(compare)} ties"
            raise RecordError(f"{rule}, not {a(play.card)}")
        else:
            name = whom(self.log.names[play.target])
            raise RecordError(f"this {play.card} has an effect: {name} can be targeted")

    def _several_cards(self, clause: Clause) -> None:
        seat, cards = clause.seat, clause.cards
        if cards:
            self._listed(Draws if clause.verb is Verb.DRAWS else Returns, seat, cards)
        elif seat in self.log.followed and not self.log.snapshot:
            raise RecordError("'draws' needs a card")

    def _listed(self, kind: type[Draws | Returns], seat: Seat, written: CardList) -> None:
        count = 1
        if len(written.readings) > 1 and self._turn.is_exchange_by(seat):
            singles = (kind(seat, cards) for cards in written.readings if len(cards) == 1)
            count = 1 if any(map(self._fits, singles)) else 2
        cards = written.cards(count)
        self._add(kind(seat, cards))
        if note := written.note(cards):
            self.notes.append(note)

    def _both_cards(self, verb: Verb, seat: Seat, first: Card, second: Card) -> None:
        """A hand that is too high, or that of the player to move at a snapshot."""
        if verb is Verb.IS_OUT and self.log.game.traits(Busts):
            self._add(IsOut(seat, first, second))
        elif verb is Verb.HOLDS and self.log.snapshot and not self._turn.play:
            self.log = self.log.then(Holds(seat, first), Draws(seat, (second,)))
        else:
            word = "holds" if verb is Verb.HOLDS else "out"
            raise RecordError(f"'{word}' needs just one card")

    def _keeps(self, clause: Clause) -> None:
        turn, seat, card = self._turn, clause.seat, clause.card
        if turn.is_exchange_by(seat):
            if not card:
                raise RecordError("'keeps' needs a card")
            self._kept = clause
        elif turn.play and turn.offers_a_choice:
            if card and not self._fits(Discards(seat, card)):
                raise RecordError(f"{whom(self.log.names[seat])} cannot keep {a(card)} here")
            self._add(Keeps(seat))
        else:
            raise RecordError(
                "'keeps' is for the player of a Chancellor just played, "
                "or the target of a Bishop's hit"
            )

    def _only_discard(self, seat: Seat) -> Card:
        fitting = [card for card in self.log.game.cards if self._fits(Discards(seat, card))]
        if len(fitting) != 1 or not self._turn.does(Redraw):
            raise RecordError("'discards' needs a card")
        return fitting[0]

    def _discards(self, seat: Seat, card: Card) -> None:
        turn, event = self._turn, Discards(seat, card)
        if turn.play and turn.does(Redraw) and turn.since[-1:] == (event,):
            repeated = f"this repeats the {turn.play.card}'s discard"
            self.notes.append(f"{repeated}: for a turn, write 'plays'")
        if self._is_at_work_on(seat) or self._fits(event) or not self._is_to_move(seat):
            self._add(event)
        else:
            self._plays(Plays(seat, card))

    def _is_at_work_on(self, seat: Seat) -> bool:
        """Whether the last card played may yet take the card of `seat`."""
        turn = self._turn
        if not turn.play or turn.play.nobody_out or turn.has_told(Discards, IsOut, Draws, Keeps):
            return False
        must_redraw = turn.does(Redraw) and (turn.play.hit or not turn.offers_a_choice)
        return seat in turn.pair(Compare) or (must_redraw and seat == turn.target)

    def _check_protected(self, seat: Seat) -> None:
        """During the last turn, although the next may be the one that ends it."""
        log = self.log
        plays = (e for e in reversed(log.events) if isinstance(e, Plays) and e.seat == seat)
        if play := next(plays, None):
            is_protected = log.game.action[play.card].has(Protect)
        else:
            is_protected = bool(log.snapshot and seat in log.snapshot.protected)
        if not is_protected:
            advice = ": for the table, write 'protected:'" if log.snapshot and not play else ""
            shield = a(self._a_card_that(Protect))
            raise RecordError(f"{who(log.names[seat], 'is')} not protected by {shield}{advice}")

    def _is_to_move(self, seat: Seat) -> bool:
        return seat == self.log.to_move if self._turn.play else seat in self.log.starters

    def _gets(self, seat: Seat, card: Card, giver: Seat | None) -> None:
        turn = self._turn
        if giver is not None:
            self._partner(seat, "gets", Swap, giver)
        if traders := turn.pair(Swap):
            self._add(Gets(seat, card), *([] if seat in traders else [Draws(seat, (card,))]))
        elif seat in self.log.followed:
            self._add(Gets(seat, card), Draws(seat, (card,)))
        else:
            self._add(Gets(seat, card), *([] if turn.play else [Holds(seat, card)]))

    def _wins(self, seat: Seat, card: Card | None) -> None:
        self._add(Wins(seat))
        if card and any(self._fits(Shows(seat, other)) for other in self.log.game.cards):
            self._add(Shows(seat, card))
        elif card:
            self.notes.append(f"the {card} is left out, as the round is not told to its end")

    def _unsaid(self, seat: Seat, card: Card) -> None:
        """A name and a card are a play only where they can be nothing else."""
        turn, event = self._turn, Draws(seat, (card,))
        if (play := turn.play) is None:
            is_in_doubt = seat not in self.log.followed
        else:
            is_in_doubt = seat in (play.seat, *play.move.targets) and play.target is not None
            is_in_doubt &= not turn.does(Guess) or card in cards_named(self.log.game, play.move)
            told = (e for e in turn.since if e.seat == seat or play.second is None)
            is_in_doubt &= all(isinstance(e, Holds | Returns | Wins) for e in told)
            is_in_doubt &= not play.nobody_out
        if is_in_doubt or (seat in self.log.followed and self._fits(event)):
            name = self.log.names[seat]
            example = f"like '{who(name, 'plays')} {card}'"
            raise RecordError(f"say what {who(name, 'does')} with the {card}, {example}")
        self._plays(Plays(seat, card))

    def _as_revealed(self, seat: Seat, card: Card) -> list[Event]:
        """The card of a player who is out or whom it puts out, or one that sprang at a guess."""
        turn = self._turn
        if turn.play and turn.does(PutOut) and seat == turn.target:
            if card in cards_named(self.log.game, turn.play.move):
                return [IsOut(seat, card), Discards(seat, card)]
            return [Discards(seat, card)]
        return [IsOut(seat, card)] if IsOut(seat) in turn.since else []

    def _sees(self, seat: Seat, card: Card, owner: Seat | None) -> None:
        turn, names = self._turn, self.log.names
        owners = [other for other in turn.shown_to(seat) if owner in (None, other)]
        if len(owners) > 1:
            example = f"like '{who(names[owners[0]], 'shows')} {card}'"
            raise RecordError(f"say whose card that is, {example}")
        if owners and seat not in turn.pair(Swap):
            self._add(Shows(owners[0], card))
        elif owner is not None and self.log.is_over:
            self._add(Shows(owner, card))
        else:
            raise RecordError(
                f"no {self._a_card_that(Look, Compare)} shows {whom(names[seat])} that card here: "
                "at the showdown, say who shows it"
            )

    def _partner(
        self, seat: Seat, verb: str, kind: type[Compare | Swap], expected: Seat | None = None
    ) -> Seat:
        """The other player of the comparison or trade just made."""
        pair = self._turn.pair(kind)
        if seat in pair and expected in (None, other := sum(pair) - seat):
            return other
        cards = a(self._a_card_that(kind))
        raise RecordError(f"'{verb}' is for the two players of {cards} just played")

    def _check_kept(self) -> None:
        if not (kept := self._kept):
            return
        turn = self._turn
        if not turn.is_exchange_by(kept.seat):
            self._kept = None
        elif turn.has_told(Returns):
            self._kept = None
            if kept.card not in self.log.view(kept.seat).hand:
                raise RecordError(f"the cards returned do not leave {a(kept.card)} to keep")
