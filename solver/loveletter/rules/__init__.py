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
and tuples of counts, such as `game.deck` and `view.unseen`, follow that order. `game.index` and
`game.value` map a card to its place and value, and `game.action` and `game.trait` to what it does,
in the terms of `steps.py`. Seats are ints, and `names[seat]` is for people. A `Move` is a `Play`,
or the `Return` or `Answer` that a `Choice` waits for.

`view.turns` is the history that engines walk: one `Turn` for each card played, whose `facts` have
`None` in place of whatever the viewer did not see. `sample_rounds(view, seed)` yields rounds that
fit it. A round can also be taken up from a `Snapshot` of the table.

A `RoundLog` follows a round from `Event`s, one for each line of a record, when only some of the
cards are known. It refuses an event that fits no deal, and fills in those that are implied:

    log = RoundLog(game, names=("Ann", "Bo"), face_up=(Card.GUARD, Card.PRIEST, Card.HANDMAID))
    log = log.then(Holds(0, Card.BARON), Draws(0, (Card.GUARD,)))   # keep the old log to undo
    log.view(0)                                 # equal to the view that the `Round` would give
    next_events(log, 0)                         # what that player could write down next

Every refusal is a `RuleError`. Its `index` is that of the offending event, where there is one.
"""

from loveletter.rules.cards import Card
from loveletter.rules.editions import CLASSIC, EDITIONS, SECOND, CardRow, Edition, Ties
from loveletter.rules.errors import IncompleteError, RuleError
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
from loveletter.rules.game import Game, Seat
from loveletter.rules.moves import Answer, Choice, ChoiceKind, Move, Play, Return
from loveletter.rules.round import Match, Round
from loveletter.rules.snapshot import Snapshot
from loveletter.rules.told.log import RoundLog
from loveletter.rules.told.next_events import next_events
from loveletter.rules.told.sampling import sample_rounds
from loveletter.rules.told.tracker import Note
from loveletter.rules.turn import Turn
from loveletter.rules.view import View

__all__ = [
    "CLASSIC",
    "EDITIONS",
    "SECOND",
    "Answer",
    "Card",
    "CardRow",
    "Choice",
    "ChoiceKind",
    "Discards",
    "Draws",
    "Edition",
    "Event",
    "Game",
    "Gets",
    "Holds",
    "IncompleteError",
    "IsOut",
    "Keeps",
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
    "Snapshot",
    "Ties",
    "Turn",
    "View",
    "Wins",
    "next_events",
    "sample_rounds",
]
