"""From what a line says to the events that it means at that point of the round.

A clause means its plain event wherever the rules allow that. Only where they do not, and no card is
at work that the clause could be about, is it taken in another sense.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from loveletter.errors import LoveLetterError
from loveletter.records.cards import CardList, cards_that, row_of
from loveletter.records.errors import RecordError
from loveletter.records.grammar import Clause
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.rules import (
    Answer,
    Card,
    Discards,
    Draws,
    Edition,
    Event,
    Gets,
    Holds,
    IncompleteError,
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
    Action,
    Ambush,
    Busts,
    Compare,
    Earn,
    Exchange,
    Guess,
    Look,
    Protect,
    PutOut,
    Redraw,
    Step,
    Swap,
)
from loveletter.rules.wording import a, listed, who, whom

# --- The last card played in a log, and who has a part in it.


@dataclass(frozen=True)
class LastTurn:
    play: Plays | None
    """It has no target if it was wasted on a protected player, who has no part in it."""
    since: tuple[Event, ...]
    """The events after the play."""
    action: Action

    @staticmethod
    def of(log: RoundLog) -> "LastTurn":
        events = log.events
        for at in reversed(range(len(events))):
            if isinstance(play := events[at], Plays):
                if log.last_play_is_wasted:
                    play = Plays(play.seat, play.card)
                return LastTurn(play, events[at + 1 :], log.game.action[play.card])
        return LastTurn(None, (), Action())

    def has_told(self, *kinds: type[Event]) -> bool:
        return any(isinstance(event, kinds) for event in self.since)

    def does(self, kind: type[Step]) -> bool:
        """Whether the card has such a step, and found any target that it needs."""
        return self.action.has(kind) and not (self.action.aim and self.target is None)

    @property
    def target(self) -> Seat | None:
        return self.play.target if self.play else None

    def is_exchange_by(self, seat: Seat) -> bool:
        return self.play is not None and self.play.seat == seat and self.does(Exchange)

    def pair(self, kind: type[Compare | Swap]) -> tuple[Seat, ...]:
        """The two who compare or trade, if the card has them do that."""
        if not (self.play and self.does(kind)):
            return ()
        return (self.play.seat, *self.play.move.targets)[-2:]

    def shown_to(self, seat: Seat) -> tuple[Seat, ...]:
        """Those whose cards `seat` sees."""
        if seat in (pair := self.pair(Compare) or self.pair(Swap)):
            return tuple(other for other in pair if other != seat)
        if not (self.play and self.play.seat == seat and self.does(Look)):
            return ()
        return self.play.move.targets if self.play.look is None else (self.play.look,)

    @property
    def offers_a_choice(self) -> bool:
        """Whether a hit leaves it to the target to keep or discard."""
        return self.does(Redraw) and Redraw() not in self.action.steps

    def answer_in(self, event: Event) -> Answer | None:
        """The target's decision, if `event` is the first to tell it."""
        is_open = self.offers_a_choice and not self.has_told(Keeps, Discards, IsOut)
        if is_open and event.seat == self.target and isinstance(event, Keeps | Discards | IsOut):
            return Answer(discards=not isinstance(event, Keeps))
        return None


# --- A round as far as it has been told.


class Told:
    """It changes as each clause is taken in."""

    def __init__(self, log: RoundLog) -> None:
        self.log = log
        self.notes: list[str] = []
        """What the last line should be told of."""
        self.before_play: RoundLog | None = None
        self.kept: Clause | None = None
        """What a Chancellor's player is said to keep, until the cards go back."""

    @property
    def turn(self) -> LastTurn:
        return LastTurn.of(self.log)

    def a_card_that(self, *kinds: type[Step]) -> str:
        return listed(cards_that(self.log.game.edition, *kinds) or ["card"], "or")

    def add(self, plain: Event, *otherwise: Event) -> None:
        """Adds the first event that fits. If none does, the refusal is that of the plain one."""
        try:
            self.log = self.log.then(plain)
        except RuleError:
            if not (fitting := next(filter(self.fits, otherwise), None)):
                raise
            self.log = self.log.then(fitting)

    def fits(self, event: Event) -> bool:
        try:
            self.log.then(event)
        except RuleError:
            return False
        return True

    def partner(
        self, seat: Seat, verb: str, kind: type[Compare | Swap], expected: Seat | None = None
    ) -> Seat:
        """The other player of the comparison or trade just made."""
        pair = self.turn.pair(kind)
        if seat in pair and expected in (None, other := sum(pair) - seat):
            return other
        cards = a(self.a_card_that(kind))
        raise RecordError(f"'{verb}' is for the two players of {cards} just played")


# --- A clause taken at its word.

_ONE_EVENT: dict[Verb, type[Holds | Shows | Gets | Discards]] = {
    Verb.WAS_DEALT: Holds,
    Verb.HOLDS: Holds,
    Verb.SHOWS: Shows,
    Verb.GETS: Gets,
    Verb.DISCARDS: Discards,
}
SPARING = (Outcome.MISS, Outcome.TIE)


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
        play = play_of(clause, card, edition)
        return play if play.nobody_out or play.hit or not clause.outcome else None
    return _ONE_EVENT[verb](seat, card) if card and verb in _ONE_EVENT else None


def play_of(clause: Clause, card: Card, edition: Edition) -> Plays:
    """With its outcome, unless that takes an event of its own."""
    target, second = clause.other, clause.second
    if target is not None and second is not None and second < target:
        target, second = second, target
    is_spared = clause.outcome in SPARING
    hit = clause.outcome is Outcome.HIT and not row_of(edition, card).action.has(PutOut)
    more = clause.number, second, clause.look, hit
    return Plays(clause.seat, card, target, clause.guess, is_spared, *more)


# --- A card played, and how it turned out.

_STEPS_OF: dict[Outcome | None, tuple[type[Step], ...]] = {
    Outcome.HIT: (Guess,),
    Outcome.MISS: (Guess,),
    Outcome.TIE: (Compare,),
    Outcome.NOTHING: (Guess, Compare),
}


def played(told: Told, play: Plays, outcome: Outcome | None = None) -> None:
    before = told.log
    if before.game.action[play.card].has(Protect) and play.target == play.seat:
        play = replace(play, target=None)
    try:
        told.add(play)
    except RuleError:
        if outcome and _is_about_the_last_guess(told, play):
            turns_out(told, outcome)
            return
        if _springs(told, play):
            return
        if not _has_no_target(told, play):
            raise
        told.add(Plays(play.seat, play.card))
        if (marked := before.marked) is not None:
            name = who(before.names[marked], "is")
            told.notes.append(f"{name} marked, so this {play.card} does nothing")
    told.before_play = before
    if outcome not in (None, *SPARING):
        turns_out(told, outcome)


def _is_about_the_last_guess(told: Told, play: Plays) -> bool:
    """As `I guessed correctly` is, where it cannot be a turn of its own."""
    turn, says_no_more = told.turn, play.target is None and play.move.named is None
    is_by_the_guesser = turn.play is not None and turn.play.seat == play.seat and turn.does(Guess)
    return is_by_the_guesser and says_no_more and told.log.game.action[play.card].has(Guess)


def _springs(told: Told, play: Plays) -> bool:
    """Takes the play for an Assassin's answer to the Guard just played, if it can be that."""
    turn, event = told.turn, Discards(play.seat, play.card)
    trap = told.log.game.trait[play.card]
    if not (turn.play and isinstance(trap, Ambush) and trap.against == turn.play.card):
        return False
    if play.target not in (None, turn.play.seat) or not told.fits(event):
        return False
    told.add(event)
    told.notes.append(f"the {play.card} answered the {trap.against}, and was not a turn of its own")
    return True


def was_an_answer(told: Told) -> bool:
    """Takes back the last play, if it can be an Assassin's answer instead."""
    turn = told.turn
    if not (turn.play and told.before_play) or turn.since:
        return False
    told.log, told.before_play = told.before_play, None
    return _springs(told, turn.play)


def _has_no_target(told: Told, play: Plays) -> bool:
    """Whether the card can choose nobody, so that it is no matter where it aims."""
    log = told.log
    aim, closed = log.game.action[play.card].aim, log.out | log.protected | {play.seat}
    rivals = tuple(seat for seat in range(log.game.players) if seat not in closed)
    return aim is not None and not target_sets(aim, play.seat, rivals, log.marked)


def turns_out(told: Told, outcome: Outcome | None) -> None:
    turn = told.turn
    play, has_redrawn = turn.play, turn.offers_a_choice and turn.has_told(Discards)
    if not play or not told.before_play or (turn.has_told(Draws, Wins) and not has_redrawn):
        raise RecordError("an outcome belongs right after the card that it is about")
    if play.target is None:
        if outcome is Outcome.HIT:
            cause = (
                "is aimed at a protected player"
                if told.log.last_play_is_wasted
                else "has no target"
            )
            raise RecordError(f"this {play.card} {cause}, and cannot hit")
    elif outcome is Outcome.HIT and turn.does(PutOut):
        told.add(IsOut(play.target))
    elif any(map(turn.does, _STEPS_OF.get(outcome, ()))):
        is_hit = outcome is Outcome.HIT
        stated = replace(play, hit=play.hit or is_hit, nobody_out=play.nobody_out or not is_hit)
        told.log = told.before_play.then(stated, *turn.since)
    elif outcome in (Outcome.HIT, *SPARING):
        guess, compare = told.a_card_that(Guess), told.a_card_that(Compare)
        rule = f"only {a(guess)} hits or misses and {a(compare)} ties"
        raise RecordError(f"{rule}, not {a(play.card)}")
    else:
        name = whom(told.log.names[play.target])
        raise RecordError(f"this {play.card} has an effect: {name} can be targeted")


def unsaid(told: Told, seat: Seat, card: Card) -> None:
    """A name and a card are a play only where they can be nothing else."""
    turn, event = told.turn, Draws(seat, (card,))
    if (play := turn.play) is None:
        is_in_doubt = seat not in told.log.followed
    else:
        is_in_doubt = seat in (play.seat, *play.move.targets) and play.target is not None
        may_turn_up = cards_named(told.log.game, play.move).union(told.log.game.traits(Ambush))
        is_in_doubt &= not turn.does(Guess) or card in may_turn_up
        since = (e for e in turn.since if e.seat == seat or play.second is None)
        is_in_doubt &= all(isinstance(e, Holds | Returns | Wins) for e in since)
        is_in_doubt &= not play.nobody_out
    if is_in_doubt or (seat in told.log.followed and told.fits(event)):
        name = told.log.names[seat]
        example = f"like '{who(name, 'plays')} {card}'"
        raise RecordError(f"say what {who(name, 'does')} with the {card}, {example}")
    played(told, Plays(seat, card))


def check_protected(told: Told, seat: Seat) -> None:
    """During the last turn, although the next may be the one that ends it."""
    log = told.log
    plays = (e for e in reversed(log.events) if isinstance(e, Plays) and e.seat == seat)
    if play := next(plays, None):
        is_protected = log.game.action[play.card].has(Protect)
    else:
        is_protected = bool(log.snapshot and seat in log.snapshot.protected)
    if not is_protected:
        advice = ": for the table, write 'protected:'" if log.snapshot and not play else ""
        shield = a(told.a_card_that(Protect))
        raise RecordError(f"{who(log.names[seat], 'is')} not protected by {shield}{advice}")


# --- Cards drawn, seen, traded, kept and discarded.


def several_cards(told: Told, clause: Clause) -> None:
    seat, cards = clause.seat, clause.cards
    if cards:
        _listed(told, Draws if clause.verb is Verb.DRAWS else Returns, seat, cards)
    elif (turn := told.turn).play and turn.play.hit and turn.answer_in(Keeps(seat)):
        raise RecordError(
            f"first say which card {who(told.log.names[seat], 'discards')}, or 'keeps'"
        )
    elif seat in told.log.followed and not told.log.snapshot:
        raise RecordError("'draws' needs a card")


def _listed(told: Told, kind: type[Draws | Returns], seat: Seat, written: CardList) -> None:
    count = 1
    if len(written.readings) > 1 and told.turn.is_exchange_by(seat):
        singles = (kind(seat, cards) for cards in written.readings if len(cards) == 1)
        count = 1 if any(map(told.fits, singles)) else 2
    cards = written.cards(count)
    told.add(kind(seat, cards))
    if note := written.note(cards):
        told.notes.append(note)


def both_cards(told: Told, verb: Verb, seat: Seat, first: Card, second: Card) -> None:
    """A hand that is too high, or that of the player to move at a snapshot."""
    if verb is Verb.IS_OUT and told.log.game.traits(Busts):
        told.add(IsOut(seat, first, second))
    elif verb is Verb.HOLDS and told.log.snapshot and not told.turn.play:
        told.log = told.log.then(Holds(seat, first), Draws(seat, (second,)))
    else:
        word = "holds" if verb is Verb.HOLDS else "out"
        raise RecordError(f"'{word}' needs just one card")


def keeps(told: Told, clause: Clause) -> None:
    turn, seat, card = told.turn, clause.seat, clause.card
    if turn.is_exchange_by(seat):
        if not card:
            raise RecordError("'keeps' needs a card")
        told.kept = clause
    elif turn.play and turn.offers_a_choice:
        if card and not told.fits(Discards(seat, card)):
            raise RecordError(f"{whom(told.log.names[seat])} cannot keep {a(card)} here")
        told.add(Keeps(seat))
    else:
        raise RecordError(
            "'keeps' is for the player of a Chancellor just played, or the target of a Bishop's hit"
        )


def only_discard(told: Told, seat: Seat) -> Card:
    fitting = [card for card in told.log.game.cards if told.fits(Discards(seat, card))]
    if len(fitting) != 1 or not told.turn.does(Redraw):
        raise RecordError("'discards' needs a card")
    return fitting[0]


def discards(told: Told, seat: Seat, card: Card) -> None:
    turn, event = told.turn, Discards(seat, card)
    if turn.play and turn.does(Redraw) and turn.since[-1:] == (event,):
        repeated = f"this repeats the {turn.play.card}'s discard"
        told.notes.append(f"{repeated}: for a turn, write 'plays'")
    if _is_at_work_on(told, seat) or told.fits(event) or not _is_to_move(told, seat):
        told.add(event)
    else:
        played(told, Plays(seat, card))


def _is_at_work_on(told: Told, seat: Seat) -> bool:
    """Whether the last card played may yet take the card of `seat`."""
    turn = told.turn
    if not turn.play or turn.play.nobody_out or turn.has_told(Discards, IsOut, Draws, Keeps):
        return False
    must_redraw = turn.does(Redraw) and (turn.play.hit or not turn.offers_a_choice)
    return seat in turn.pair(Compare) or (must_redraw and seat == turn.target)


def _is_to_move(told: Told, seat: Seat) -> bool:
    return seat == told.log.to_move if told.turn.play else seat in told.log.starters


def gets(told: Told, seat: Seat, card: Card, giver: Seat | None) -> None:
    turn = told.turn
    if giver is not None:
        told.partner(seat, "gets", Swap, giver)
    if traders := turn.pair(Swap):
        told.add(Gets(seat, card), *([] if seat in traders else [Draws(seat, (card,))]))
    elif seat in told.log.followed:
        told.add(Gets(seat, card), Draws(seat, (card,)))
    else:
        told.add(Gets(seat, card), *([] if turn.play else [Holds(seat, card)]))


def as_revealed(told: Told, seat: Seat, card: Card) -> list[Event]:
    """The card of a player who is out or whom it puts out, or one that sprang at a guess."""
    turn = told.turn
    if turn.play and turn.does(PutOut) and seat == turn.target:
        if card in cards_named(told.log.game, turn.play.move):
            return [IsOut(seat, card), Discards(seat, card)]
        return [Discards(seat, card)]
    return [IsOut(seat, card)] if IsOut(seat) in turn.since else []


def sees(told: Told, seat: Seat, card: Card, owner: Seat | None) -> None:
    turn, names = told.turn, told.log.names
    owners = [other for other in turn.shown_to(seat) if owner in (None, other)]
    if len(owners) > 1:
        example = f"like '{who(names[owners[0]], 'shows')} {card}'"
        raise RecordError(f"say whose card that is, {example}")
    if owners and seat not in turn.pair(Swap):
        told.add(Shows(owners[0], card))
    elif owner is not None and told.log.is_over:
        told.add(Shows(owner, card))
    else:
        raise RecordError(
            f"no {told.a_card_that(Look, Compare)} shows {whom(names[seat])} that card here: "
            "at the showdown, say who shows it"
        )


def turns_up(told: Told, card: Card) -> None:
    turn = told.turn
    if turn.play and turn.does(Look):
        sees(told, turn.play.seat, card, None)
    elif turn.target is not None and (turn.does(Redraw) or turn.does(PutOut)):
        told.add(Discards(turn.target, card))
    else:
        raise RecordError(f"say whose card the {card} is, and what happens to it")


def check_kept(told: Told) -> None:
    if not (kept := told.kept):
        return
    turn = told.turn
    if not turn.is_exchange_by(kept.seat):
        told.kept = None
    elif turn.has_told(Returns):
        told.kept = None
        if kept.card not in told.log.view(kept.seat).hand:
            raise RecordError(f"the cards returned do not leave {a(kept.card)} to keep")


# --- Who won the round or the match, and who earned a token.


def wins(told: Told, seat: Seat, card: Card | None) -> None:
    told.add(Wins(seat))
    if card and any(told.fits(Shows(seat, other)) for other in told.log.game.cards):
        told.add(Shows(seat, card))
    elif card:
        told.notes.append(f"the {card} is left out, as the round is not told to its end")


def wins_the_match(told: Told, seat: Seat, card: Card | None) -> None:
    if not (_causes(told.log, seat) and seat in told.log.match_winners):
        wins(told, seat, card)
    log = told.log
    if seat not in log.match_winners:
        score = f"{log.tokens_after[seat]} of the {log.game.goal} tokens"
        raise RecordError(
            f"{who(log.names[seat], 'has')} only {score}: is a line 'tokens:' or 'goal:' missing?"
        )


def earns(told: Told, clause: Clause) -> None:
    """A token follows from the events, so this confirms it or tells how a guess turned out."""
    seat, turn, log = clause.seat, told.turn, told.log
    is_guesser = turn.play and turn.play.seat == seat and turn.does(Earn)
    if is_guesser and turn.play and not (turn.play.nobody_out or turn.since):
        turns_out(told, Outcome.HIT)
    elif clause.verb is Verb.WINS_TOKEN and not any(_causes(log, seat)):
        wins(told, seat, clause.card)
    if not _causes(told.log, seat):
        raise RecordError(
            f"nothing so far earns {whom(log.names[seat])} a token: first say who wins the round"
        )


def check_nobody_wins(log: RoundLog) -> None:
    if log.winners:
        winners = listed((whom(log.names[seat]) for seat in log.winners), "and")
        advice = ": is 'ties: nobody' missing?" if len(log.winners) > 1 else ""
        raise RecordError(f"this round goes to {winners}{advice}")
    if not log.has_result:
        raise RecordError("for a round that nobody wins, give each turn and the cards shown")


def _causes(log: RoundLog, seat: Seat) -> list[Card | None]:
    """The card behind each token that the round has paid `seat`. The round's own has none."""
    try:
        return [token.card for token in log.awards if token.seat == seat]
    except IncompleteError:
        return []


# --- Which meaning each verb has.


def tell(told: Told, clauses: Sequence[Clause]) -> None:
    """Takes in one line."""
    told.notes, start = [], len(told.log.events)
    for clause in clauses:
        _tell_or_think_again(told, clause)
        check_kept(told)
    # A review finds each move by its line.
    if sum(isinstance(e, Plays | Returns) for e in told.log.events[start:]) > 1:
        raise RecordError("a line has one move: put the next play or return on a new line")


def _tell_or_think_again(told: Told, clause: Clause) -> None:
    """`Bo plays Assassin` may pass for his turn, until what follows shows that it was not."""
    before = told.log, told.before_play
    try:
        _tell(told, clause)
    except LoveLetterError:
        told.log, told.before_play = before
        with contextlib.suppress(LoveLetterError):
            if was_an_answer(told):
                _tell(told, clause)
                return
        raise


def _tell(told: Told, clause: Clause) -> None:
    seat, card = clause.seat, clause.card
    match clause.verb:
        case Verb.DRAWS | Verb.RETURNS:
            several_cards(told, clause)
        case Verb.HOLDS | Verb.IS_OUT if clause.cards:
            both_cards(told, clause.verb, seat, *clause.cards.cards())
        case Verb.IS_OUT:
            told.add(IsOut(seat, card))
        case Verb.WINS:
            wins(told, seat, card)
        case Verb.WINS_MATCH:
            wins_the_match(told, seat, card)
        case Verb.WINS_TOKEN | Verb.EARNS:
            earns(told, clause)
        case Verb.NOBODY_WINS:
            check_nobody_wins(told.log)
        case Verb.WINS_COMPARISON:
            told.add(IsOut(told.partner(seat, "wins", Compare)))
            if card:
                told.add(Shows(seat, card))
        case Verb.LOSES:
            told.partner(seat, "loses", Compare)
            told.add(IsOut(seat, card))
        case Verb.IS_PROTECTED:
            check_protected(told, seat)
        case Verb.TURNS_OUT:
            turns_out(told, clause.outcome)
        case Verb.KEEPS:
            keeps(told, clause)
        case Verb.DISCARDS:
            discards(told, seat, card or only_discard(told, seat))
        case _:
            assert card
            _one_card(told, clause, card)


def _one_card(told: Told, clause: Clause, card: Card) -> None:
    seat = clause.seat
    match clause.verb:
        case Verb.PLAYS:
            played(told, play_of(clause, card, told.log.game.edition), clause.outcome)
        case Verb.WAS_DEALT:
            told.add(Holds(seat, card))
        case Verb.HOLDS:
            told.add(Holds(seat, card), Shows(seat, card), *as_revealed(told, seat, card))
        case Verb.SHOWS:
            told.add(Shows(seat, card), *as_revealed(told, seat, card))
        case Verb.SEES:
            sees(told, seat, card, clause.other)
        case Verb.TURNS_UP:
            turns_up(told, card)
        case Verb.GETS:
            gets(told, seat, card, clause.other)
        case Verb.GIVES:
            told.add(Gets(told.partner(seat, "gives", Swap, clause.other), card))
        case Verb.UNSAID:
            unsaid(told, seat, card)
