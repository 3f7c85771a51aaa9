"""From what a line says to the events that it means at that point of the round.

A clause means its plain event wherever the rules allow that. Only where they do not, and no card is
at work that the clause could be about, is it taken in another sense.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from loveletter.errors import LoveLetterError
from loveletter.records.cards import CardList, cards_that, row_of
from loveletter.records.errors import RecordError
from loveletter.records.grammar import STEPS_OF, Clause
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.rules import (
    Answer,
    Card,
    Edition,
    IncompleteError,
    RoundLog,
    RuleError,
    Seat,
    steps,
)
from loveletter.rules.events import (
    Discards,
    Draws,
    Event,
    Gets,
    Holds,
    IsOut,
    Keeps,
    Plays,
    Returns,
    Shows,
    Wins,
)
from loveletter.rules.moves import cards_named, target_sets
from loveletter.rules.steps import Compare, Guess, Look, PutOut, Redraw, Step, Swap
from loveletter.rules.wording import a, listed, who, whom

_ONE_EVENT: dict[Verb, type[Holds | Shows | Gets | Discards]] = {
    Verb.WAS_DEALT: Holds,
    Verb.HOLDS: Holds,
    Verb.SHOWS: Shows,
    Verb.GETS: Gets,
    Verb.DISCARDS: Discards,
}
_SPARING = (Outcome.MISS, Outcome.TIE)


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
        play = _play_of(clause, card, edition)
        return play if play.nobody_out or play.hit or not clause.outcome else None
    return _ONE_EVENT[verb](seat, card) if card and verb in _ONE_EVENT else None


def _play_of(clause: Clause, card: Card, edition: Edition) -> Plays:
    """With its outcome, unless that takes an event of its own."""
    target, second = clause.other, clause.second
    if target is not None and second is not None and second < target:
        target, second = second, target
    hit = clause.outcome is Outcome.HIT and not row_of(edition, card).action.has(PutOut)
    more = clause.number, second, clause.look, hit
    return Plays(clause.seat, card, target, clause.guess, clause.outcome in _SPARING, *more)


class LastTurn(NamedTuple):
    """The last card played in a log, and who has a part in it."""

    play: Plays | None
    """It has no target if it was wasted on a protected player, who has no part in it."""
    since: tuple[Event, ...]
    """The events after the play."""
    action: steps.Action

    @staticmethod
    def of(log: RoundLog) -> "LastTurn":
        events = log.events
        for at in reversed(range(len(events))):
            if isinstance(play := events[at], Plays):
                if log.last_play_is_wasted:
                    play = Plays(play.seat, play.card)
                return LastTurn(play, events[at + 1 :], log.game.action[play.card])
        return LastTurn(None, (), steps.Action())

    def has_told(self, *kinds: type[Event]) -> bool:
        return any(isinstance(event, kinds) for event in self.since)

    def does(self, kind: type[Step], by: Seat | None = None) -> bool:
        """Whether the card has such a step, and found any target that it needs."""
        is_theirs = self.play is not None and by in (None, self.play.seat)
        return is_theirs and self.action.has(kind) and not (self.action.aim and self.target is None)

    @property
    def target(self) -> Seat | None:
        return self.play.target if self.play else None

    def pair(self, kind: type[Compare | Swap]) -> tuple[Seat, ...]:
        """The two who compare or trade, if the card has them do that."""
        if not (self.play and self.does(kind)):
            return ()
        return (self.play.seat, *self.play.move.targets)[-2:]

    def shown_to(self, seat: Seat) -> tuple[Seat, ...]:
        """Those whose cards `seat` sees."""
        if seat in (pair := self.pair(Compare) or self.pair(Swap)):
            return tuple(other for other in pair if other != seat)
        if not (self.play and self.does(Look, by=seat)):
            return ()
        return self.play.move.targets if self.play.look is None else (self.play.look,)

    @property
    def offers_a_choice(self) -> bool:
        """Whether a hit leaves it to the target to keep or discard."""
        return self.does(Redraw) and Redraw() not in self.action.steps

    def may_take_the_card_of(self, seat: Seat) -> bool:
        if not self.play or self.play.nobody_out or self.has_told(Discards, IsOut, Draws, Keeps):
            return False
        must_redraw = self.does(Redraw) and (self.play.hit or not self.offers_a_choice)
        return seat in self.pair(Compare) or (must_redraw and seat == self.target)

    def answer_in(self, event: Event) -> Answer | None:
        """The target's decision, if `event` is the first to tell it."""
        is_open = self.offers_a_choice and not self.has_told(Keeps, Discards, IsOut)
        if is_open and event.seat == self.target and isinstance(event, Keeps | Discards | IsOut):
            return Answer(discards=not isinstance(event, Keeps))
        return None


class Interpreter:
    """Adds to `log` what each line means."""

    def __init__(self, log: RoundLog) -> None:
        self.log, self.game, self.names = log, log.game, log.names
        self._notes: list[str] = []
        self._before_play: RoundLog | None = None
        self._kept: Clause | None = None
        """What a Chancellor's player is said to keep, until the cards go back."""

    def take(self, clauses: Sequence[Clause]) -> list[str]:
        """Takes in one line, and gives what its writer should be told."""
        self._notes, start = [], len(self.log.events)
        for clause in clauses:
            self._take_or_think_again(clause)
            self._check_kept()
        # A review finds each move by its line.
        if sum(isinstance(e, Plays | Returns) for e in self.log.events[start:]) > 1:
            raise RecordError("a line has one move: put the next play or return on a new line")
        return self._notes

    def _take_or_think_again(self, clause: Clause) -> None:
        """`Bo plays Assassin` may pass for his turn, until what follows shows that it was not."""
        turn, before_play = self._turn, self._before_play
        try:
            self._take(clause)
        except LoveLetterError:
            if turn.play and before_play and not turn.since:
                self.log, self._before_play = before_play, None
                with contextlib.suppress(LoveLetterError):
                    if self._springs(turn.play):
                        return self._take(clause)
            raise

    def _take(self, clause: Clause) -> None:
        """What each verb means."""
        seat, card, other = clause.seat, clause.card, clause.other
        match clause.verb:
            case Verb.PLAYS if card:
                self._plays(_play_of(clause, card, self.game.edition), clause.outcome)
            case Verb.UNSAID if card:
                self._unsaid(seat, card)
            case Verb.TURNS_OUT:
                self._turns_out(clause.outcome)
            case Verb.IS_PROTECTED:
                self._check_protected(seat)
            case Verb.DRAWS | Verb.RETURNS if clause.cards:
                self._listed(Draws if clause.verb is Verb.DRAWS else Returns, seat, clause.cards)
            case Verb.DRAWS:
                self._check_unseen_draw(seat)
            case Verb.HOLDS | Verb.IS_OUT if clause.cards:
                self._both_cards(clause.verb, seat, *clause.cards.cards())
            case Verb.WAS_DEALT if card:
                self._add(Holds(seat, card))
            case Verb.HOLDS if card:
                self._add(Holds(seat, card), Shows(seat, card), *self._as_revealed(seat, card))
            case Verb.SHOWS if card:
                self._add(Shows(seat, card), *self._as_revealed(seat, card))
            case Verb.SEES if card:
                self._sees(seat, card, other)
            case Verb.TURNS_UP if card:
                self._turns_up(card)
            case Verb.GETS if card:
                self._gets(seat, card, other)
            case Verb.GIVES if card:
                self._add(Gets(self._partner(seat, "gives", Swap, other), card))
            case Verb.KEEPS:
                self._keeps(clause)
            case Verb.DISCARDS:
                self._discards(seat, card or self._only_discard(seat))
            case Verb.IS_OUT:
                self._add(IsOut(seat, card))
            case Verb.LOSES:
                self._partner(seat, "loses", Compare)
                self._add(IsOut(seat, card))
            case Verb.WINS_COMPARISON:
                self._add(IsOut(self._partner(seat, "wins", Compare)))
                if card:
                    self._add(Shows(seat, card))
            case Verb.WINS:
                self._wins(seat, card)
            case Verb.WINS_MATCH:
                self._wins_the_match(seat, card)
            case Verb.WINS_TOKEN | Verb.EARNS:
                self._earns(clause)
            case Verb.NOBODY_WINS:
                self._check_nobody_wins()
            case _:
                raise AssertionError(f"the grammar makes no {clause}")

    @property
    def _turn(self) -> LastTurn:
        return LastTurn.of(self.log)

    def _add(self, plain: Event, *otherwise: Event) -> None:
        """Adds the first event that fits. If none does, the refusal is that of the plain one."""
        try:
            self.log = self.log.then(plain)
        except RuleError:
            if not (other := next(filter(self._fits, otherwise), None)):
                raise
            self.log = self.log.then(other)

    def _fits(self, event: Event) -> bool:
        try:
            self.log.then(event)
        except RuleError:
            return False
        return True

    def _card_that(self, *kinds: type[Step]) -> str:
        return listed(cards_that(self.game.edition, *kinds) or ["card"], "or")

    def _partner(
        self, seat: Seat, verb: str, kind: type[Compare | Swap], expected: Seat | None = None
    ) -> Seat:
        """The other player of the comparison or trade just made."""
        pair = self._turn.pair(kind)
        if seat in pair and expected in (None, other := sum(pair) - seat):
            return other
        cards = a(self._card_that(kind))
        raise RecordError(f"'{verb}' is for the two players of {cards} just played")

    # A card played, and how it turned out.

    def _plays(self, play: Plays, outcome: Outcome | None = None) -> None:
        before = self.log
        if self.game.action[play.card].has(steps.Protect) and play.target == play.seat:
            play = replace(play, target=None)
        try:
            self._add(play)
        except RuleError:
            if outcome and self._is_about_the_last_guess(play):
                self._turns_out(outcome)
                return
            if self._springs(play):
                return
            if not self._has_no_target(play):
                raise
            self._add(Plays(play.seat, play.card))
            if (marked := before.marked) is not None:
                is_marked = f"{who(self.names[marked], 'is')} marked"
                self._notes.append(f"{is_marked}, so this {play.card} does nothing")
        self._before_play = before
        if outcome not in (None, *_SPARING):
            self._turns_out(outcome)

    def _is_about_the_last_guess(self, play: Plays) -> bool:
        """As `I guessed correctly` is, where it cannot be a turn of its own."""
        says_no_more = play.target is None and play.move.named is None
        is_a_guess = self.game.action[play.card].has(Guess)
        return says_no_more and is_a_guess and self._turn.does(Guess, by=play.seat)

    def _springs(self, play: Plays) -> bool:
        """Takes the play for an Assassin's answer to the Guard just played, if it can be that."""
        guess, event = self._turn.play, Discards(play.seat, play.card)
        if not (guess and self.game.trait[play.card] == steps.Ambush(against=guess.card)):
            return False
        if play.target not in (None, guess.seat) or not self._fits(event):
            return False
        self._add(event)
        answered = f"the {play.card} answered the {guess.card}"
        self._notes.append(f"{answered}, and was not a turn of its own")
        return True

    def _has_no_target(self, play: Plays) -> bool:
        """Whether the card can choose nobody, so that it is no matter where it aims."""
        aim, log = self.game.action[play.card].aim, self.log
        rivals = tuple(sorted({*range(self.game.players)} - log.out - log.protected - {play.seat}))
        return aim is not None and not target_sets(aim, play.seat, rivals, log.marked)

    def _turns_out(self, outcome: Outcome | None) -> None:
        turn, is_hit = self._turn, outcome is Outcome.HIT
        play, has_redrawn = turn.play, turn.offers_a_choice and turn.has_told(Discards)
        if not play or not self._before_play or (turn.has_told(Draws, Wins) and not has_redrawn):
            raise RecordError("an outcome belongs right after the card that it is about")
        if play.target is None:
            if is_hit:
                is_wasted = self.log.last_play_is_wasted
                cause = "is aimed at a protected player" if is_wasted else "has no target"
                raise RecordError(f"this {play.card} {cause}, and cannot hit")
        elif is_hit and turn.does(PutOut):
            self._add(IsOut(play.target))
        elif any(map(turn.does, STEPS_OF.get(outcome, ()))):
            told = replace(play, hit=play.hit or is_hit, nobody_out=play.nobody_out or not is_hit)
            self.log = self._before_play.then(told, *turn.since)
        elif is_hit or outcome in _SPARING:
            guess, compare = a(self._card_that(Guess)), a(self._card_that(Compare))
            raise RecordError(f"only {guess} hits or misses and {compare} ties, not {a(play.card)}")
        else:
            name = whom(self.names[play.target])
            raise RecordError(f"this {play.card} has an effect: {name} can be targeted")

    def _unsaid(self, seat: Seat, card: Card) -> None:
        """A name and a card are a play only where they can be nothing else."""
        turn, is_followed = self._turn, seat in self.log.followed
        if (play := turn.play) is None:
            is_in_doubt = not is_followed
        else:
            is_in_doubt = seat in (play.seat, *play.move.targets) and play.target is not None
            may_turn_up = cards_named(self.game, play.move).union(self.game.traits(steps.Ambush))
            is_in_doubt &= not play.nobody_out and (not turn.does(Guess) or card in may_turn_up)
            since = (e for e in turn.since if e.seat == seat or play.second is None)
            is_in_doubt &= all(isinstance(e, Holds | Returns | Wins) for e in since)
        if is_in_doubt or (is_followed and self._fits(Draws(seat, (card,)))):
            does, plays = who(self.names[seat], "does"), who(self.names[seat], "plays")
            raise RecordError(f"say what {does} with the {card}, like '{plays} {card}'")
        self._plays(Plays(seat, card))

    def _check_protected(self, seat: Seat) -> None:
        """During the last turn, although the next may be the one that ends it."""
        snapshot = self.log.snapshot
        played = [e.card for e in self.log.events if isinstance(e, Plays) and e.seat == seat]
        if played:
            is_protected = self.game.action[played[-1]].has(steps.Protect)
        else:
            is_protected = bool(snapshot and seat in snapshot.protected)
        if not is_protected:
            advice = ": for the table, write 'protected:'" if snapshot and not played else ""
            shield = a(self._card_that(steps.Protect))
            raise RecordError(f"{who(self.names[seat], 'is')} not protected by {shield}{advice}")

    # Cards drawn, seen, traded, kept and discarded.

    def _listed(self, kind: type[Draws | Returns], seat: Seat, written: CardList) -> None:
        count = 1
        if len(written.readings) > 1 and self._turn.does(steps.Exchange, by=seat):
            singles = (kind(seat, cards) for cards in written.readings if len(cards) == 1)
            count = 1 if any(map(self._fits, singles)) else 2
        self._add(kind(seat, cards := written.cards(count)))
        self._notes += written.notes(cards)

    def _check_unseen_draw(self, seat: Seat) -> None:
        if (turn := self._turn).play and turn.play.hit and turn.answer_in(Keeps(seat)):
            discards = who(self.names[seat], "discards")
            raise RecordError(f"first say which card {discards}, or 'keeps'")
        if seat in self.log.followed and not self.log.snapshot:
            raise RecordError("'draws' needs a card")

    def _both_cards(self, verb: Verb, seat: Seat, first: Card, second: Card) -> None:
        """A hand that is too high, or that of the player to move at a snapshot."""
        if verb is Verb.IS_OUT and self.game.can_bust:
            self._add(IsOut(seat, first, second))
        elif verb is Verb.HOLDS and self.log.snapshot and not self._turn.play:
            self.log = self.log.then(Holds(seat, first), Draws(seat, (second,)))
        else:
            raise RecordError(f"'{'holds' if verb is Verb.HOLDS else 'out'}' needs just one card")

    def _as_revealed(self, seat: Seat, card: Card) -> list[Event]:
        """The card of a player who is out or whom it puts out, or one that sprang at a guess."""
        turn = self._turn
        if turn.play and turn.does(PutOut) and seat == turn.target:
            if card in cards_named(self.game, turn.play.move):
                return [IsOut(seat, card), Discards(seat, card)]
            return [Discards(seat, card)]
        return [IsOut(seat, card)] if IsOut(seat) in turn.since else []

    def _sees(self, seat: Seat, card: Card, owner: Seat | None) -> None:
        owners = [other for other in self._turn.shown_to(seat) if owner in (None, other)]
        if len(owners) > 1:
            shows = who(self.names[owners[0]], "shows")
            raise RecordError(f"say whose card that is, like '{shows} {card}'")
        if owners and seat not in self._turn.pair(Swap):
            self._add(Shows(owners[0], card))
        elif owner is not None and self.log.is_over:
            self._add(Shows(owner, card))
        else:
            raise RecordError(
                f"no {self._card_that(Look, Compare)} shows {whom(self.names[seat])} that card "
                "here: at the showdown, say who shows it"
            )

    def _turns_up(self, card: Card) -> None:
        turn = self._turn
        if turn.play and turn.does(Look):
            self._sees(turn.play.seat, card, None)
        elif turn.target is not None and (turn.does(Redraw) or turn.does(PutOut)):
            self._add(Discards(turn.target, card))
        else:
            raise RecordError(f"say whose card the {card} is, and what happens to it")

    def _gets(self, seat: Seat, card: Card, giver: Seat | None) -> None:
        turn, event = self._turn, Gets(seat, card)
        if giver is not None:
            self._partner(seat, "gets", Swap, giver)
        traders = turn.pair(Swap)
        if seat not in traders and (traders or seat in self.log.followed):
            self._add(event, Draws(seat, (card,)))
        else:
            self._add(event, *([] if turn.play else [Holds(seat, card)]))

    def _keeps(self, clause: Clause) -> None:
        seat, card = clause.seat, clause.card
        if self._turn.does(steps.Exchange, by=seat):
            if not card:
                raise RecordError("'keeps' needs a card")
            self._kept = clause
        elif self._turn.offers_a_choice:
            if card and not self._fits(Discards(seat, card)):
                raise RecordError(f"{whom(self.names[seat])} cannot keep {a(card)} here")
            self._add(Keeps(seat))
        else:
            raise RecordError(
                "'keeps' is for the player of a Chancellor just played, "
                "or the target of a Bishop's hit"
            )

    def _check_kept(self) -> None:
        if not (kept := self._kept) or not self._turn.does(steps.Exchange, by=kept.seat):
            self._kept = None
        elif self._turn.has_told(Returns):
            self._kept = None
            if kept.card not in self.log.view(kept.seat).hand:
                raise RecordError(f"the cards returned do not leave {a(kept.card)} to keep")

    def _only_discard(self, seat: Seat) -> Card:
        cards = [card for card in self.game.cards if self._fits(Discards(seat, card))]
        if len(cards) != 1 or not self._turn.does(Redraw):
            raise RecordError("'discards' needs a card")
        return cards[0]

    def _discards(self, seat: Seat, card: Card) -> None:
        turn, event = self._turn, Discards(seat, card)
        if turn.play and turn.does(Redraw) and turn.since[-1:] == (event,):
            repeated = f"this repeats the {turn.play.card}'s discard"
            self._notes.append(f"{repeated}: for a turn, write 'plays'")
        is_lost = turn.may_take_the_card_of(seat) or self._fits(event)
        if not is_lost and seat in ((self.log.to_move,) if turn.play else self.log.starters):
            self._plays(Plays(seat, card))
        else:
            self._add(event)

    # Who won the round or the match, and who earned a token.

    def _wins(self, seat: Seat, card: Card | None) -> None:
        self._add(Wins(seat))
        if card and any(self._fits(Shows(seat, other)) for other in self.game.cards):
            self._add(Shows(seat, card))
        elif card:
            self._notes.append(f"the {card} is left out, as the round is not told to its end")

    def _wins_the_match(self, seat: Seat, card: Card | None) -> None:
        if not (self._paid_for(seat) and seat in self.log.match_winners):
            self._wins(seat, card)
        if seat not in self.log.match_winners:
            raise RecordError(
                f"{who(self.names[seat], 'has')} only {self.log.tokens_after[seat]} of the "
                f"{self.game.goal} tokens: is a line 'tokens:' or 'goal:' missing?"
            )

    def _earns(self, clause: Clause) -> None:
        """A token follows from the events, so this confirms it or tells how a guess turned out."""
        seat, turn = clause.seat, self._turn
        is_open = turn.play and not (turn.play.nobody_out or turn.since)
        if is_open and turn.does(steps.Earn, by=seat):
            self._turns_out(Outcome.HIT)
        elif clause.verb is Verb.WINS_TOKEN and not any(self._paid_for(seat)):
            self._wins(seat, clause.card)
        if not self._paid_for(seat):
            name = whom(self.names[seat])
            raise RecordError(f"nothing so far earns {name} a token: first say who wins the round")

    def _check_nobody_wins(self) -> None:
        if winners := [whom(self.names[seat]) for seat in self.log.winners]:
            advice = ": is 'ties: nobody' missing?" if len(winners) > 1 else ""
            raise RecordError(f"this round goes to {listed(winners, 'and')}{advice}")
        if not self.log.has_result:
            raise RecordError("for a round that nobody wins, give each turn and the cards shown")

    def _paid_for(self, seat: Seat) -> list[Card | None]:
        """The card behind each token that the round has paid `seat`. The round's own has none."""
        try:
            return [token.card for token in self.log.awards if token.seat == seat]
        except IncompleteError:
            return []
