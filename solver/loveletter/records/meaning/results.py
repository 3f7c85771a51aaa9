"""Who won the round or the match, and who earned a token."""

from loveletter.records.clauses import Clause
from loveletter.records.errors import RecordError
from loveletter.records.meaning import plays
from loveletter.records.meaning.told import Told
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.rules import (
    Card,
    IncompleteError,
    RoundLog,
    Seat,
    Shows,
    Wins,
)
from loveletter.rules.steps import Earn
from loveletter.rules.wording import listed, who, whom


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
        plays.turns_out(told, Outcome.HIT)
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
