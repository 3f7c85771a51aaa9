"""What everyone at the table can see, and the rules that need nothing more."""

import functools
from bisect import bisect
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from loveletter.rules.cards import Card
from loveletter.rules.editions import Ties
from loveletter.rules.errors import RuleError
from loveletter.rules.events import Plays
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
from loveletter.rules.game import Game, Seat, checked_card, checked_seat
from loveletter.rules.moves import (
    UNNAMEABLE,
    Choice,
    ChoiceKind,
    Move,
    Play,
    legal_moves,
    plays_of,
    target_sets,
    wasted,
)
from loveletter.rules.snapshot import Snapshot
from loveletter.rules.steps import (
    Aim,
    Consolation,
    LosesTo,
    Naming,
    Protect,
    ShowdownBonus,
    SoleBonus,
    Worth,
)
from loveletter.rules.turn import Turn
from loveletter.rules.wording import a, listed, who, whom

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


# --- A play as someone gave it, completed and checked against the board.


def completed(
    board: Board, seat: Seat, play: Play, names: Sequence[str], *, may_lack_look: bool = False
) -> Play:
    """`play` as `legal_moves` would have it, if it breaks no rule that all can check.

    A target is filled in where the card can affect only one. A guess may be left naming nothing.
    """
    game, card = board.game, play.card
    aim = game.action[checked_card(game, card)].aim
    guess, number = _named(game, play, aim.names if aim else None)
    given = tuple(target for target in (play.target, play.second) if target is not None)
    if play.look is not None and not (aim and aim.looks):
        raise RuleError(f"{a(card)} has no look to choose")
    if aim is None:
        if given:
            raise RuleError(f"{a(card)} has no target")
        return play
    on = board.wasted_on if board.wastes(play) and play.second is None else None
    if on is not None and (regular := wasted(game, seat, card, board.rivals, on)):
        return regular
    chosen = _targets(board, seat, card, aim, given, names)
    if not chosen:
        return Play(card)
    if len(chosen) == 1:
        return Play(card, chosen[0], guess, number)
    if not aim.looks or seat in chosen or (may_lack_look and play.look is None):
        return Play(card, chosen[0], second=chosen[1])
    if play.look not in chosen:
        either = " or ".join(whom(names[target]) for target in chosen)
        raise RuleError(f"the {card} looks at one of the two who trade: {either}")
    return Play(card, chosen[0], second=chosen[1], look=play.look)


@functools.lru_cache(maxsize=4096)
def as_listed(
    game: Game, event: Plays, rivals: tuple[Seat, ...], marked: Seat | None
) -> Play | None:
    """The event's play, if it is among `plays_of` its card, and so needs no completing."""
    move = event.move
    return next(
        (p for p in plays_of(game, event.seat, Card(move.card), rivals, marked) if p == move), None
    )


def _named(game: Game, play: Play, naming: Naming | None) -> tuple[Card | None, int | None]:
    """The guess as a card or as a number, whichever this edition names."""
    card, guess, number = play.card, play.guess, play.number
    if guess is None and number is None:
        return None, None
    if naming is None:
        raise RuleError(f"{a(card)} names no card")
    value = number if guess is None else game.value[checked_card(game, guess)]
    if number not in (None, value):
        raise RuleError(f"{a(guess)} is not {a(number)}")
    if value == UNNAMEABLE:
        raise RuleError(f"{a(card)} cannot name {play.named if naming is Naming.CARD else value}")
    fitting = [guess] if guess else [c for c in game.cards if game.value[c] == value]
    if not fitting:
        raise RuleError(f"the {game.edition.name} edition has no card of value {value}")
    if naming is Naming.NUMBER:
        return None, value
    if len(fitting) > 1:
        raise RuleError(f"{a(card)} names a card, and {a(value)} can be {listed(fitting, 'or')}")
    return fitting[0], None


def _targets(
    board: Board, seat: Seat, card: Card, aim: Aim, given: tuple[Seat, ...], names: Sequence[str]
) -> tuple[Seat, ...]:
    legal, chosen = target_sets(aim, seat, board.rivals, board.marked), tuple(sorted(given))
    if chosen in legal:
        return chosen
    if not given and len(legal) <= 1:
        return legal[0] if legal else ()
    if not given and aim.sizes == (1,):
        choices = " or ".join(whom(names[target]) for (target,) in legal)
        raise RuleError(f"the {card} needs a target: {choices}")
    for target in given:
        _check_target(board, seat, card, aim, target, names)
    if len(set(given)) != len(given):
        raise RuleError(f"{a(card)} cannot choose the same player twice")
    if len(given) not in aim.sizes or board.marked is None:
        sizes = " or ".join(("one", "two")[size - 1] for size in aim.sizes)
        raise RuleError(f"{a(card)} chooses {sizes} player{'s' * (aim.sizes != (1,))}")
    marked = who(names[board.marked], "is")
    raise RuleError(f"{marked} marked, so this {card} {'must choose them' if legal else 'is bare'}")


def _check_target(
    board: Board, seat: Seat, card: Card, aim: Aim, target: Seat, names: Sequence[str]
) -> None:
    game = board.game
    if checked_seat(game, target) == seat:
        if not aim.includes_me:
            raise RuleError(f"{a(card)} cannot target its own player")
    elif target not in board.rivals:
        state = "out"
        if target in board.survivors:
            shield = next(c for c in board.discards[target] if game.action[c].has(Protect))
            state = f"protected by {a(shield)}"
        raise RuleError(f"{who(names[target], 'is')} {state}, and cannot be targeted")
