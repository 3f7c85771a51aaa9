"""What everyone at the table can see, and the rules that need nothing more."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from loveletter.rules.editions import Card, Effect
from loveletter.rules.errors import RuleError
from loveletter.rules.game import Game, Seat, checked_card, checked_seat
from loveletter.rules.moves import TARGETED, Play, targets
from loveletter.rules.turn import Turn


class Board(NamedTuple):
    """The public state at the start of a turn, with its draw counted as made."""

    game: Game
    mover: Seat | None
    deck_size: int
    survivors: tuple[Seat, ...]
    protected: frozenset[Seat]
    """Those whose last play was a Handmaid. It no longer protects the mover."""
    discards: tuple[tuple[Card, ...], ...]

    @staticmethod
    def at_start(game: Game, starter: Seat) -> "Board":
        deck_size = sum(game.deck) - game.face_up - game.players - 2
        seats = tuple(range(game.players))
        return Board(game, starter, deck_size, seats, frozenset(), ((),) * game.players)

    @property
    def out(self) -> frozenset[Seat]:
        return frozenset(range(self.game.players)).difference(self.survivors)

    @property
    def rivals(self) -> tuple[Seat, ...]:
        """Those whom the mover can target."""
        mover, protected = self.mover, self.protected
        return tuple([seat for seat in self.survivors if seat != mover and seat not in protected])

    @property
    def is_showdown(self) -> bool:
        return self.mover is None and len(self.survivors) > 1

    def after(self, turn: Turn) -> "Board":
        game, _, deck_size, survivors, protected, old_discards = self
        seat, card = turn.seat, turn.play.card
        discards = list(old_discards)
        discards[seat] += (card,)
        if game.effect[card] is Effect.PROTECT:
            protected |= {seat}
        elif seat in protected:
            protected -= {seat}
        if turn.discarded:
            discards[turn.drawer] += (turn.discarded,)
            deck_size = max(0, deck_size - len(turn.extra))
        if turn.out is not None:
            survivors = tuple([other for other in survivors if other != turn.out])
            if turn.revealed:
                discards[turn.out] += (turn.revealed,)
        if len(survivors) == 1 or deck_size == 0:
            return Board(game, None, deck_size, survivors, protected, tuple(discards))
        mover = (seat + 1) % game.players
        while mover not in survivors:
            mover = (mover + 1) % game.players
        return Board(game, mover, deck_size - 1, survivors, protected, tuple(discards))

    def completed(self, seat: Seat, play: Play, names: Sequence[str]) -> Play:
        """`play` with its only legal target filled in, if it breaks no rule that all can check."""
        card, target, guess = play.card, play.target, play.guess
        effect = self.game.effect[checked_card(self.game, card)]
        if guess is not None:
            if effect is not Effect.GUESS:
                raise RuleError(f"a {card} names no card")
            if checked_card(self.game, guess) == card:
                raise RuleError(f"a {card} cannot name {card}")
        if effect not in TARGETED:
            if target is not None:
                raise RuleError(f"a {card} has no target")
            return play
        legal = targets(effect, seat, self.rivals)
        if target in legal:
            return play
        if target is None:
            if len(legal) > 1:
                choices = " or ".join(names[other] for other in legal)
                raise RuleError(f"the {card} needs a target: {choices}")
            return Play(card, legal[0], guess) if legal else Play(card)
        if checked_seat(self.game, target) == seat:
            raise RuleError(f"a {card} cannot target its own player")
        reason = "is protected by a Handmaid" if target in self.protected else "is out"
        raise RuleError(f"{names[target]} {reason}, and cannot be targeted")

    def strength(self, seat: Seat, card: Card) -> tuple[int, int]:
        """What `seat` brings to the showdown with `card`. The greatest wins."""
        value = self.game.value
        discards = self.discards[seat] if self.game.edition.discards_break_ties else ()
        return value[card], sum(value[discard] for discard in discards)

    def winners(self, hands: Mapping[Seat, Card]) -> tuple[Seat, ...]:
        """Who wins the showdown, given the card of each survivor."""
        strengths = {seat: self.strength(seat, hands[seat]) for seat in self.survivors}
        best = max(strengths.values())
        return tuple(seat for seat in self.survivors if strengths[seat] == best)

    def tokens_won(self, winners: tuple[Seat, ...]) -> tuple[int, ...]:
        """A token for each winner, and one for the only survivor with a Spy among the discards."""
        won = [int(seat in winners) for seat in range(self.game.players)]
        if winners:
            effect, bonus = self.game.effect, Effect.BONUS
            spies = [s for s in self.survivors if any(effect[c] is bonus for c in self.discards[s])]
            if len(spies) == 1:
                won[spies[0]] += 1
        return tuple(won)
