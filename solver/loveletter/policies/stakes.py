"""What each way for a round to end is worth to a player: in the round, and in the match."""

import operator

import numpy as np

from loveletter.policies.match_odds import MatchOdds
from loveletter.rules import Game, Seat, View
from loveletter.rules.steps import Bet, SoleBonus
from loveletter.sampled import Endings, Numbers

VALUE, WIN, MATCH, BONUS, OUT_SOON = range(5)


def score_matters(view: View) -> bool:
    """With two players and one token a round, winning the round is all that there is."""
    game = view.game
    # With so short a match, a token in mid-round can end it from the very start.
    is_sudden = game.pays_in_mid_round and game.goal <= 2
    return (any(view.tokens) or is_sudden) and (game.players > 2 or _pays_more(game))


def _pays_more(game: Game) -> bool:
    return game.pays_in_mid_round or any(
        isinstance(game.trait[card], SoleBonus) or game.action[card].has(Bet)
        for card in set(game.all_cards)
    )


def match_after(view: View, odds: MatchOdds, winners: list[Seat]) -> float:
    """The player's share of the match, if the round pays a token to each winner and no more."""
    paid = _earned(view)
    for seat in winners:
        paid[seat] += 1
    return _match_share(view, odds, winners, paid)


def worth_of(view: View, odds: MatchOdds, endings: Endings) -> Numbers:
    """By measure and ending. `BONUS` is the tokens still to come for anything but the win.

    `VALUE` is the player's tokens less the table's mean, or where the score matters their share of
    the match. That is scaled so that winning the round is still worth 1 more than losing it.
    """
    (won, tokens, is_out_soon), seat = endings, view.seat
    worth = np.zeros((5, len(won)))
    worth[WIN], worth[OUT_SOON] = won[:, seat] / np.maximum(1, won.sum(1)), is_out_soon
    worth[BONUS] = tokens[:, seat] - won[:, seat] - _earned(view)[seat]
    worth[VALUE] = tokens[:, seat] - tokens.mean(1)
    worth[MATCH] = [
        _match_share(view, odds, [each for each, flag in enumerate(flags) if flag], paid)
        for flags, paid in zip(won.tolist(), tokens.tolist(), strict=True)
    ]
    if score_matters(view):
        alone = np.array([match_after(view, odds, [winner]) for winner in range(view.game.players)])
        swing = alone[seat] - np.delete(alone, seat).mean()
        if swing > 0:  # With an odd deck, some seat may never win a round.
            worth[VALUE] = (worth[MATCH] - alone.mean()) / swing
    return worth


def _earned(view: View) -> list[int]:
    earned = [0] * view.game.players
    for token in view.awards:
        earned[token.seat] += 1
    return earned


def _match_share(view: View, odds: MatchOdds, winners: list[Seat], paid: list[int]) -> float:
    score = tuple(map(operator.add, view.tokens, paid))
    return odds.of(view.seat, score, winners or range(view.game.players))
