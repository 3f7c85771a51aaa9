"""The rules of Love Letter: pure, immutable, and the same for every edition.

A tour:

    game = Game("classic", players=2)           # or deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0
    round = Round.shuffled(game, seed)          # or Round.stacked(game, cards)
    while not round.is_over:
        view = round.view(round.to_move)        # all that this player knows
        round = round.apply(view.legal_moves[0])
    round.winners, round.tokens_won, round.returns, round.win_shares

`Round.undealt(game)` leaves each card to the caller: `deal(card)` while there are `chances`.
`Match` strings rounds together.

A `Card` is a name, not a number. `game.cards` lists the edition's cards from lowest to highest,
and tuples of counts, such as `game.deck` and `view.unseen`, follow that order. `game.index`,
`game.value` and `game.effect` map a card to its place, value and `Effect`. Seats are ints, and
`names[seat]` is for people. A `Move` is a `Play` or a Chancellor's `Return`.

`view.turns` is the history that engines walk: one `Turn` for each card played, with `None` in
place of whatever the viewer did not see. `sample_rounds(view, seed)` yields rounds that fit it.

A `RoundLog` follows a round from `Event`s, one for each line of a record, when only some of the
cards are known. It refuses an event that fits no deal, and fills in those that are implied:

    log = RoundLog(game, names=("Ann", "Bo"), face_up=(Card.GUARD, Card.PRIEST, Card.HANDMAID))
    log = log.then(Holds(0, Card.BARON), Draws(0, (Card.GUARD,)))   # keep the old log to undo
    log.view(0)                                 # equal to the view that the `Round` would give
    next_events(log, 0)                         # what that player could write down next

Every refusal is a `RuleError`. Its `index` is that of the offending event, where there is one.
"""

from loveletter.rules.editions import CLASSIC, EDITIONS, SECOND, Card, CardRow, Edition, Effect
from loveletter.rules.errors import IncompleteError, RuleError
from loveletter.rules.events import (
    Discards,
    Draws,
    Event,
    Gets,
    Holds,
    IsOut,
    Plays,
    Returns,
    Shows,
    Wins,
)
from loveletter.rules.game import Game, Seat
from loveletter.rules.log import Note, RoundLog
from loveletter.rules.match import Match
from loveletter.rules.moves import Move, Play, Return
from loveletter.rules.round import Round
from loveletter.rules.sampling import sample_rounds
from loveletter.rules.turn import Turn
from loveletter.rules.upcoming import next_events
from loveletter.rules.view import View

__all__ = [
    "CLASSIC",
    "EDITIONS",
    "SECOND",
    "Card",
    "CardRow",
    "Discards",
    "Draws",
    "Edition",
    "Effect",
    "Event",
    "Game",
    "Gets",
    "Holds",
    "IncompleteError",
    "IsOut",
    "Match",
    "Move",
    "Note",
    "Play",
    "Plays",
    "Return",
    "Returns",
    "Round",
    "RoundLog",
    "RuleError",
    "Seat",
    "Shows",
    "Turn",
    "View",
    "Wins",
    "next_events",
    "sample_rounds",
]
