"""A card played, and how it turned out."""

from dataclasses import replace

from loveletter.records.errors import RecordError
from loveletter.records.meaning.plain import SPARING
from loveletter.records.meaning.told import Told
from loveletter.records.vocabulary import Outcome
from loveletter.rules import (
    Card,
    Discards,
    Draws,
    Holds,
    IsOut,
    Plays,
    Returns,
    RuleError,
    Seat,
    Wins,
)
from loveletter.rules.moves import cards_named, target_sets
from loveletter.rules.steps import (
    Ambush,
    Compare,
    Guess,
    Protect,
    PutOut,
    Step,
)
from loveletter.rules.wording import a, who, whom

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
