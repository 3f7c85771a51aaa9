"""The meaning of each step: every way in which a play can turn out.

An *outcome* is a list of facts with their cards left blank. Its `Among` and `Related` facts are
the conditions under which it happens, and speak of the hands before any card moves. A round takes
the outcome that its cards meet. A log keeps every outcome that fits what it has been told.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

from loveletter.rules import steps
from loveletter.rules.board import Board
from loveletter.rules.cards import Card
from loveletter.rules.facts import (
    Among,
    Backed,
    Chose,
    Discarded,
    Drew,
    Exchanged,
    Fact,
    Facts,
    Marked,
    MatchWon,
    Out,
    Protected,
    Reason,
    Related,
    Saw,
    Swapped,
    Token,
)
from loveletter.rules.game import Game, Seat
from loveletter.rules.moves import Play, busting, cards_named, is_barred

EXCHANGED = 2


def outcomes(board: Board, tokens: Sequence[int], seat: Seat, play: Play) -> tuple[Facts, ...]:
    """Every outcome of `play`, given the score before the round. The least eventful is first."""
    if board.wastes(play):
        play = Play(play.card)
    found = _outcomes(board.game, seat, play, min(EXCHANGED, board.deck_size))
    if not (board.game.pays_in_mid_round and _can_pay(board, seat, play)):
        return found
    return tuple(dict.fromkeys(_paid(board, tokens, outcome) for outcome in found))


def bust(board: Board, tokens: Sequence[int], seat: Seat, card: Card) -> tuple[Facts, ...]:
    """The one outcome of a turn in which `card` puts its holder out as they draw."""
    game = board.game
    too_high = frozenset(other for other in game.cards if busting(game, (card, other)))
    return (_paid(board, tokens, (Among(seat, too_high, Reason.BUST), Out(seat))),)


@functools.lru_cache(maxsize=16384)
def _outcomes(game: Game, seat: Seat, play: Play, drawable: int) -> tuple[Facts, ...]:
    action, card = game.action[play.card], play.card
    allowed = frozenset(other for other in game.cards if not is_barred(game, card, other))
    before = (Among(seat, allowed, Reason.ALLOWED),) if len(allowed) < len(game.cards) else ()
    if isinstance(game.trait[card], steps.Fatal):
        return ((*before, Out(seat)),)
    if action.aim and play.target is None:
        return (before,)
    target = seat if play.target is None else play.target
    unfolded = _Unfolding(game, seat, target, play, drawable).of(action.steps)
    return tuple((*before, *outcome) for outcome in unfolded)


class _Unfolding(NamedTuple):
    game: Game
    me: Seat
    target: Seat
    play: Play
    drawable: int

    def of(self, sequence: Sequence[steps.Step]) -> list[Facts]:
        so_far: list[Facts] = [()]
        for step in sequence:
            so_far = [(*earlier, *later) for earlier in so_far for later in self._step(step)]
        return so_far

    def _step(self, step: steps.Step) -> list[Facts]:
        me, target, play = self.me, self.target, self.play
        match step:
            case steps.Guess():
                return list(self._guess(step))
            case steps.Compare():
                return list(self._compare(step))
            case steps.Redraw(optional=False):
                return list(self._redraw())
            case steps.Redraw():
                redraws = [(Chose(target, True), *then) for then in self._redraw()]
                return [(Chose(target, False),), *redraws]
            case steps.Look():
                return [tuple(Saw(me, seat) for seat in self._looked_at())]
            case steps.Swap():
                pair = (me, target) if play.second is None else (target, play.second)
                return [(Swapped(*pair),)]
            case steps.Exchange():
                blanks = (None,) * self.drawable
                return [(Exchanged(me, blanks, blanks),) if blanks else ()]
            case steps.PutOut():
                return [(Out(target),)]
            case steps.Earn():
                is_void = step.unless_named is not None and step.unless_named == play.guess
                return [() if is_void else (Token(me, play.card),)]
            case steps.Protect():
                return [(Protected(me),)]
            case steps.Mark():
                return [(Marked(target),)]
            case steps.Bet():
                return [(Backed(me, target, play.card),)]
        assert_never(step)

    def _guess(self, step: steps.Guess) -> Iterator[Facts]:
        game, target, play = self.game, self.target, self.play
        traps = game.traits(steps.Ambush)
        ambush = frozenset(card for card, trap in traps.items() if trap.against == play.card)
        hit = cards_named(game, play) - ambush
        yield (Among(target, frozenset(game.cards) - hit - ambush, Reason.MISS),)
        if hit:
            yield from ((Among(target, hit, Reason.HIT), *then) for then in self.of(step.hit))
        if ambush and play.named is not None:
            sprung = Among(target, ambush, Reason.AMBUSH)
            yield sprung, Out(self.me), Discarded(target), Drew(target)

    def _compare(self, step: steps.Compare) -> Iterator[Facts]:
        me, target = self.me, self.target
        shown = Saw(me, target), Saw(target, me)
        yield *shown, Related(me, target, tied=True)
        for loser, winner in (me, target), (target, me):
            lower, higher = (winner, loser) if step.higher_is_out else (loser, winner)
            yield *shown, Related(lower, higher, tied=False), Out(loser)

    def _redraw(self) -> Iterator[Facts]:
        target, fatal = self.target, frozenset(self.game.traits(steps.Fatal))
        safe: frozenset[Card] = frozenset(self.game.cards) - fatal
        yield Among(target, safe, Reason.SAFE), Discarded(target), Drew(target)
        yield Among(target, fatal, Reason.FATAL), Discarded(target), Out(target)

    def _looked_at(self) -> tuple[Seat, ...]:
        aim, look = self.game.action[self.play.card].aim, self.play.look
        if aim and aim.looks:
            return () if look is None else (look,)
        return self.play.targets


def _can_pay(board: Board, seat: Seat, play: Play) -> bool:
    """Only the mover or a first target can go out."""
    return board.game.action[play.card].has(steps.Earn) or any(
        map(board.consolations, (seat, *play.targets[:1]))
    )


def _paid(board: Board, tokens: Sequence[int], outcome: Facts) -> Facts:
    """`outcome` with the tokens for going out, and cut short if a token in it wins the match."""
    facts: list[Fact] = []
    for fact in outcome:
        facts.append(fact)
        if isinstance(fact, Out):
            facts += board.consolations(fact.seat)
    if len(board.survivors) == 2 and any(isinstance(fact, Out) for fact in facts):
        return tuple(facts)  # The round ends anyway, and all of its tokens are paid together.
    earners = [fact.seat for fact in (*board.earned, *facts) if isinstance(fact, Token)]
    for seat in earners:
        if tokens[seat] + earners.count(seat) >= board.game.goal:
            return (*_before_any_redraw(facts, seat), MatchWon(seat))
    return tuple(facts)


def _before_any_redraw(facts: Sequence[Fact], earner: Seat) -> Iterator[Fact]:
    is_won = False
    for fact in facts:
        if is_won and isinstance(fact, Chose | Drew):
            return
        is_won = is_won or (isinstance(fact, Token) and fact.seat == earner)
        yield fact
