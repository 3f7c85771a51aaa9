"""Why a round ended, and who got each token for what."""

import functools
from collections.abc import Iterable

from loveletter.coach.wording import listed
from loveletter.records.words import YOU
from loveletter.records.writing import score_text
from loveletter.rules import Card, RoundLog, Seat, View
from loveletter.rules.board import Board
from loveletter.rules.facts import Out, Token
from loveletter.rules.steps import Consolation, SoleBonus


def ending_in(log: RoundLog, view: View | None) -> str:
    """It is empty until the round has its result. Where the score was given, so is no cause."""
    if view and log.has_result and not log.final_score:
        return ending_of(view)
    score = f"The score is now {score_text(log.names, log.tokens_after)}."
    return score if log.has_result else ""


def ending_of(view: View) -> str:
    """For a round that has its result, told to the viewer."""
    board = functools.reduce(Board.after, view.turns, view.board_at_start)
    sentences = (_cause(view, board), _tokens(view))
    return " ".join(f"{_opening(view, text)}." for text in sentences if text)


def _cause(view: View, board: Board) -> str:
    """There is none for a round whose last turns were not told."""
    if board.is_cut_short:
        return "a token won the match in mid-round"
    if board.is_showdown:
        return _showdown(view, board)
    if board.mover is not None or not view.turns:
        return ""
    turn = view.turns[-1]
    losers = [fact.seat for fact in turn.facts if isinstance(fact, Out)]
    owner = "your" if turn.seat == view.seat else f"{view.names[turn.seat]}'s"
    card = f"{owner} {turn.play.card}"
    if losers == [turn.seat]:
        card = f"{'your' if turn.seat == view.seat else 'their'} own {turn.play.card}"
    left = _named(view, board.survivors)
    return f"{_named(view, losers)} went out through {card}, which left only {left}"


def _showdown(view: View, board: Board) -> str:
    hands = {seat: card for seat in board.survivors if (card := view.showdown[seat])}
    if len(hands) < len(board.survivors):
        return "the deck ran out, so the highest card won"
    strengths = {seat: board.strength(seat, card, hands.values()) for seat, card in hands.items()}
    ranked = sorted(hands, key=strengths.__getitem__, reverse=True)
    worths = {seat: _worth(view, hands[seat], strengths[seat]) for seat in hands}
    shown = listed(f"{_named(view, [s])} had the {hands[s]} ({worths[s]})" for s in ranked)
    text = f"the deck ran out, so the cards were compared: {shown}"
    tied = [seat for seat in ranked if strengths[seat][0] == strengths[ranked[0]][0]]
    if len(tied) == 1:
        return text
    if strengths[tied[0]] != strengths[tied[-1]]:
        sums = listed(f"{strengths[seat][1]} for {_named(view, [seat])}" for seat in tied)
        return f"{text}. That is a tie, so the discards were added up: {sums}"
    return f"{text}. That is a tie, which {'they share' if view.winners else 'nobody wins'}"


def _worth(view: View, card: Card, strength: tuple[int, int]) -> str:
    if strength[0] < 0:
        return "which cannot win here"
    return str(strength[0]) if strength[0] == view.game.value[card] else f"worth {strength[0]} here"


def _tokens(view: View) -> str:
    causes: dict[Seat, list[str]] = {}
    for token in view.awards:
        causes.setdefault(token.seat, []).append(_reason(view, token))
    clauses = [
        f"{_named(view, [seat])} got a token {' and one '.join(reasons)}"
        for seat, reasons in causes.items()
    ]
    return "; ".join(clauses) or "nobody got a token"


def _reason(view: View, token: Token) -> str:
    if token.card is None:
        return "for the round"
    match view.game.trait[token.card]:
        case SoleBonus():
            return f"as the only one left with a discarded {token.card}"
        case Consolation():
            return f"for going out with the {token.card} discarded"
    is_bet = any((bet.seat, bet.card) == (token.seat, token.card) for bet in view.bets)
    return f"for {'backing the winner' if is_bet else 'a hit'} with the {token.card}"


def _named(view: View, seats: Iterable[Seat]) -> str:
    return listed("you" if seat == view.seat else view.names[seat] for seat in seats)


def _opening(view: View, text: str) -> str:
    """With a capital, unless it starts with a rival's name."""
    is_name = any(text.startswith(f"{name} ") for name in view.names if name != YOU)
    return text if is_name else text[0].upper() + text[1:]
