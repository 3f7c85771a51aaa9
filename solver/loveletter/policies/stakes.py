"""What each way for a round to end is worth to a player: in the round, and in the match."""

import numpy as np

from loveletter.policies.match_odds import MatchOdds
from loveletter.rules import Card, Seat, View
from loveletter.sampled import IS_OUT_SOON, NO_SPY, OUTCOMES, SPY_WINNER, WINNERS, Numbers

VALUE, WIN, MATCH, SPY, OUT_SOON = range(5)


def score_matters(view: View) -> bool:
    """With two players and one token a round, winning the round is all that there is."""
    return any(view.tokens) and (view.game.players > 2 or Card.SPY in view.game.all_cards)


def match_after(view: View, odds: MatchOdds, winners: list[Seat], spy: Seat | None = None) -> float:
    """The player's share of the match, once the round has ended so."""
    score = [tokens + (seat in winners) + (seat == spy) for seat, tokens in enumerate(view.tokens)]
    return odds.of(view.seat, tuple(score), winners)


def worth_of_outcomes(view: View, odds: MatchOdds) -> Numbers:
    """By measure and outcome.

    `VALUE` is the player's tokens less the table's mean, or where the score matters their share of
    the match. That is scaled so that winning the round is still worth 1 more than losing it.
    """
    players, seat = view.game.players, view.seat
    winners, has_spy = WINNERS.sum(1), SPY_WINNER != NO_SPY
    worth = np.zeros((5, OUTCOMES))
    worth[WIN], worth[SPY] = WINNERS[:, seat] / np.maximum(1, winners), seat == SPY_WINNER
    worth[OUT_SOON] = IS_OUT_SOON
    worth[VALUE] = WINNERS[:, seat] + worth[SPY] - (winners + has_spy) / players

    is_possible = (winners > 0) & ~WINNERS[:, players:].any(1) & (~has_spy | (players > SPY_WINNER))
    for outcome in np.flatnonzero(is_possible & (IS_OUT_SOON == 0)):
        seats = np.flatnonzero(WINNERS[outcome]).tolist()
        worth[MATCH, outcome] = match_after(view, odds, seats, int(SPY_WINNER[outcome]))
    worth[MATCH, IS_OUT_SOON == 1] = worth[MATCH, IS_OUT_SOON == 0]

    if score_matters(view):
        alone = np.array([match_after(view, odds, [winner]) for winner in range(players)])
        swing = alone[seat] - np.delete(alone, seat).mean()
        if swing > 0:  # With an odd deck, some seat may never win a round.
            worth[VALUE] = (worth[MATCH] - alone.mean()) / swing
    return worth
