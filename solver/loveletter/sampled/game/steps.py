"""The meaning of each step, as `rules/resolution.py` also gives it. A test holds them together."""

from loveletter.kernels.compact import inline
from loveletter.sampled.game import cards, knowledge
from loveletter.sampled.game.cards import NONE, cards_hit, has
from loveletter.sampled.game.handling import draw_for_mover, earn, put_out, redraw
from loveletter.sampled.game.moves import card_of, is_aimed, named_of, second_of, target_of
from loveletter.sampled.game.state import State, deck_size


@inline
def take_steps(state: State, move: int) -> None:
    """All that the card does, as far as any further decision."""
    rules, me, card = state.rules, state.mover, card_of(move)
    target, second, place = target_of(move), second_of(move), 0
    if not is_aimed(state, move):
        if rules.sizes[card]:
            return
        target = me
    while place < rules.steps[card]:
        step, argument = rules.step[card, place], rules.argument[card, place]
        place += 1
        if step == cards.GUESS:
            place += 0 if _guess(state, move) else argument
        elif step == cards.LOOK:
            _look(state, card, target, second)
        elif step == cards.COMPARE:
            _compare(state, me, target, argument)
        elif step == cards.SWAP:
            other = me if second == NONE else second
            state.hand[target], state.hand[other] = state.hand[other], state.hand[target]
            knowledge.notice_trade(state, target, other)
        elif step == cards.REDRAW:
            if not argument:
                redraw(state, target)
            elif not state.is_match_won:
                state.mover, state.answering = target, True
                state.draws, state.drawn[0] = 0, NONE
        elif step == cards.EXCHANGE:
            draw_for_mover(state, min(2, deck_size(state)))
            state.returning = state.draws > 0
        elif step == cards.PUT_OUT:
            put_out(state, target)
        elif step == cards.EARN:
            earn(state, me, int(argument == NONE or argument != named_of(move)))
        elif step == cards.PROTECT:
            state.protected[me] = True
        elif step == cards.MARK:
            state.marked = 1 << target
        elif step == cards.BET:
            state.bets[me, target] += 1
        else:
            raise NotImplementedError("the simulator does not know this step")


@inline
def _guess(state: State, move: int) -> bool:
    target, ambush = target_of(move), state.rules.ambushed_by[card_of(move)]
    if has(ambush, state.hand[target]):
        put_out(state, state.mover)
        redraw(state, target)
        return False
    hits = cards_hit(state.rules, card_of(move), named_of(move))
    is_hit = has(hits, state.hand[target])
    knowledge.notice_among(state, target, hits if is_hit else ~(hits | ambush))
    return is_hit


@inline
def _look(state: State, card: int, target: int, second: int) -> None:
    """A player who is one of a pair has no look to choose."""
    if not has(state.rules.looks, card):
        knowledge.notice_look(state, state.mover, target)
        if second != NONE:
            knowledge.notice_look(state, state.mover, second)
    elif target != state.mover and second != state.mover:
        knowledge.notice_look(state, state.mover, target)


@inline
def _compare(state: State, me: int, target: int, higher_is_out: int) -> None:
    rules = state.rules
    mine, theirs = rules.value[state.hand[me]], rules.value[state.hand[target]]
    if mine == theirs:
        knowledge.notice_tie(state, me, target)
        return
    winner, loser = (me, target) if (mine > theirs) != higher_is_out else (target, me)
    above, equal = rules.above[state.hand[loser]], rules.equal[state.hand[loser]]
    knowledge.notice_among(state, winner, ~(above | equal) if higher_is_out else above)
    knowledge.notice_look(state, loser, winner)
    put_out(state, loser)
