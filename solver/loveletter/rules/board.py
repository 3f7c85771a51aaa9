"""What everyone at the table can see, and the rules that need nothing more."""

from bisect import bisect
from collections.abc import Collection, Mapping
from typing import NamedTuple

from loveletter.rules.cards import Card
from loveletter.rules.editions import Ties
from loveletter.rules.facts import (
    Among,
    Backed,
    Chose,
    Discarded,
    Drew,
    Marked,
    MatchWon,
    Out,
    Protected,
    Token,
)
from loveletter.rules.game import Game, Seat
from loveletter.rules.moves import Choice, ChoiceKind, Move, Play, legal_moves
from loveletter.rules.snapshot import Snapshot
from loveletter.rules.steps import Consolation, LosesTo, ShowdownBonus, SoleBonus, Worth
from loveletter.rules.turn import Turn

_CANNOT_WIN = (-1, 0)


class Board(NamedTuple):
    """The public state at the start of a turn, with its draw counted as made."""

    game: Game
    mover: Seat | None
    deck_size: int
    survivors: tuple[Seat, ...]
    protected: frozenset[Seat]
    """Those whose last play protects them. It no longer protects the mover."""
    discards: tuple[tuple[Card, ...], ...]
    marked: Seat | None = None
    bets: tuple[Backed, ...] = ()
    earned: tuple[Token, ...] = ()
    """The tokens paid so far in this round."""
    choice: Choice | None = None
    """A decision out of turn. Until it is made, its player is the mover and draws nothing."""
    is_cut_short: bool = False
    """Whether a token has ended the match in mid-round."""

    @staticmethod
    def at_start(game: Game, starter: Seat, snapshot: Snapshot | None = None) -> "Board":
        table = snapshot or Snapshot(((),) * game.players)
        state = table.survivors, table.protected, table.piles, table.marked, table.backings(game)
        return Board(game, starter, table.deck_size(game) - 1, *state)

    @property
    def out(self) -> frozenset[Seat]:
        return frozenset(range(self.game.players)).difference(self.survivors)

    @property
    def rivals(self) -> tuple[Seat, ...]:
        """Those whom the mover's card can affect."""
        mover, protected = self.mover, self.protected
        return tuple([seat for seat in self.survivors if seat != mover and seat not in protected])

    @property
    def wasted_on(self) -> Seat | None:
        """The protected rival on whom the mover may waste a card, if the edition allows that.

        It is all one which is chosen, so the next in turn stands for them all.
        """
        mover, game = self.mover, self.game
        if not game.edition.may_choose_protected or mover is None or self.marked is not None:
            return None
        return min(self.protected - {mover}, key=lambda s: (s - mover) % game.players, default=None)

    def wastes(self, play: Play) -> bool:
        """Whether the mover's play chooses a protected rival, and so does nothing."""
        return play.target in self.protected and play.target != self.mover

    def moves(self, seat: Seat, hand: tuple[Card, ...], choice: Choice | None) -> tuple[Move, ...]:
        """The legal moves of the player who decides next."""
        return legal_moves(self.game, seat, hand, self.rivals, choice, self.marked, self.wasted_on)

    @property
    def is_showdown(self) -> bool:
        return self.mover is None and len(self.survivors) > 1 and not self.is_cut_short

    def after(self, turn: Turn) -> "Board":
        game, _, deck_size, survivors, protected, old_discards, _, bets, earned, _, _ = self
        seat, discards = turn.seat, list(old_discards)
        marked, choice, is_cut_short = None, None, False
        discards[seat] += (turn.play.card,)
        if seat in protected:
            protected -= {seat}
        for fact in turn.facts:
            match fact:
                case Among():
                    pass
                case Discarded() if fact.card:
                    discards[fact.seat] += (fact.card,)
                case Drew():
                    deck_size = max(0, deck_size - 1)
                case Out():
                    survivors = tuple([other for other in survivors if other != fact.seat])
                    discards[fact.seat] += (fact.card,) if fact.card else ()
                case Protected():
                    protected |= {fact.seat}
                case Marked():
                    marked = fact.seat
                case Backed():
                    bets += (fact,)
                case Token():
                    earned += (fact,)
                case Chose(discards=None):
                    choice = Choice(fact.seat, ChoiceKind.ANSWER)
                case MatchWon():
                    is_cut_short = True
        if choice:
            mover: Seat | None = choice.seat
        elif is_cut_short or len(survivors) == 1 or deck_size == 0:
            mover, marked = None, None
        else:
            mover = survivors[bisect(survivors, seat) % len(survivors)]
            deck_size -= 1
        table = survivors, protected, tuple(discards), marked, bets, earned
        return Board(game, mover, deck_size, *table, choice, is_cut_short)

    def consolations(self, seat: Seat) -> list[Token]:
        """What `seat` earns by being put out now."""
        trait = self.game.trait
        return [Token(seat, c) for c in self.discards[seat] if isinstance(trait[c], Consolation)]

    def strength(self, seat: Seat, card: Card, shown: Collection[Card] = ()) -> tuple[int, int]:
        """What `seat` brings with `card` to a showdown with `shown` in it. The greatest wins."""
        game, pile = self.game, self.discards[seat]
        trait = game.trait[card]
        if isinstance(trait, LosesTo) and trait.card in shown:
            return _CANNOT_WIN
        score = trait.value if isinstance(trait, Worth) else game.value[card]
        score += sum(t.points for c in pile if isinstance(t := game.trait[c], ShowdownBonus))
        return score, 0 if game.ties is Ties.ALL else sum(game.value[c] for c in pile)

    def winners(self, hands: Mapping[Seat, Card]) -> tuple[Seat, ...]:
        """Who wins the showdown, given the card of each survivor."""
        shown = hands.values()
        strengths = {seat: self.strength(seat, hands[seat], shown) for seat in self.survivors}
        best = max(strengths.values())
        return self.after_ties(tuple(seat for seat in self.survivors if strengths[seat] == best))

    def after_ties(self, strongest: tuple[Seat, ...]) -> tuple[Seat, ...]:
        """Who wins, when these players are equally strong and the rest are weaker."""
        return () if len(strongest) > 1 and self.game.ties is Ties.NOBODY else strongest

    def awards(self, winners: tuple[Seat, ...] | None) -> tuple[Token, ...]:
        """Each token of the round. `winners` is `None` until it is known how the round ended."""
        if winners is None or self.is_cut_short:
            return self.earned
        trait = self.game.trait
        bonuses = {
            seat: card
            for seat in self.survivors
            for card in self.discards[seat]
            if isinstance(trait[card], SoleBonus)
        }
        return (
            *self.earned,
            *(Token(seat) for seat in winners),
            *(Token(seat, card) for seat, card in bonuses.items() if len(bonuses) == 1),
            *(Token(bet.seat, bet.card) for bet in self.bets if bet.other in winners),
        )

    def tokens_won(self, winners: tuple[Seat, ...] | None) -> tuple[int, ...]:
        """The number of `awards` for each seat."""
        earners = [token.seat for token in self.awards(winners)]
        return tuple(earners.count(seat) for seat in range(self.game.players))
