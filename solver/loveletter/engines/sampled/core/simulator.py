"""A round, played in place on a state. Tests hold it to `loveletter.rules`."""

from loveletter.engines.sampled.core import cards, knowledge
from loveletter.engines.sampled.core.cards import NONE, any_card, cards_hit, has
from loveletter.engines.sampled.core.moves import (
    DISCARD,
    card_of,
    is_aimed,
    kept_after,
    named_of,
    second_of,
    target_of,
)
from loveletter.engines.sampled.core.ranges import set_range, slot_range
from loveletter.engines.sampled.core.state import State, below, deck_size, next_seat
from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.kernels.rows import members

# --- Cards and tokens moved about the table: what steps and turns are made of.


@inline
def earn(state: State, seat: int, tokens: int) -> None:
    state.tokens[seat] += tokens
    state.is_match_won |= state.tokens[seat] >= state.rules.needs[seat]


@inline
def _draw(state: State) -> tuple[int, int]:
    """The top card, or the face-down one from an empty deck, and the seat that knows it."""
    if deck_size(state) == 0:
        return state.face_down, NONE
    state.top += 1
    return state.deck[state.top - 1], state.deck_known_to[state.top - 1]


@shared
def discard(state: State, seat: int, card: int) -> None:
    rules = state.rules
    state.unseen[card] -= 1
    state.discard_sum[seat] += rules.value[card]
    state.spied[seat] |= has(rules.sole_bonus, card)
    state.consolations[seat] += has(rules.consoling, card)
    state.points[seat] += rules.points[card]


@shared
def put_out(state: State, seat: int) -> None:
    """The card that they turn up comes too late to console them."""
    earn(state, seat, state.consolations[seat])
    discard(state, seat, state.hand[seat])
    state.out[seat] = True
    state.alive -= 1


@shared
def draw_new_hand(state: State, seat: int) -> None:
    anything = members(any_card(state.rules))
    set_range(state, seat, slot_range(state, state.top) if deck_size(state) else anything)
    state.hand[seat], known_to = _draw(state)
    knowledge.notice_new_hand(state, seat, known_to)


@inline
def draw_for_mover(state: State, count: int) -> None:
    state.draws, state.drawn[0], state.drawn[1] = count, NONE, NONE
    for draw in range(count):
        state.drawn[draw], state.drawn_known_to[draw] = _draw(state)


@inline
def redraw(state: State, seat: int) -> None:
    if has(state.rules.fatal, state.hand[seat]):
        put_out(state, seat)
    else:
        discard(state, seat, state.hand[seat])
        draw_new_hand(state, seat)


# --- The meaning of each step, as `rules/resolution.py` also gives it. A test holds them together.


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


# --- Turns.


@shared
def _go_on(state: State, seat: int) -> None:
    """Draws for this seat, and for the next if that puts them out, unless the round is over."""
    while state.alive > 1 and deck_size(state) > 0 and not state.is_match_won:
        state.mover = state.turn = seat
        state.protected[seat] = False
        draw_for_mover(state, 1)
        held, drawn = state.hand[seat], state.drawn[0]
        if not has(state.rules.busts_with[held], drawn):
            return
        card = held if has(state.rules.busting, held) else drawn
        state.hand[seat], state.marked = held + drawn - card, 0
        discard(state, seat, card)
        put_out(state, seat)
        seat = next_seat(state, seat)
    state.over = True
    if state.alive == 1 or not state.is_match_won:
        state.winners = _strongest(state)
        _pay(state)


@shared
def take_up(state: State, starter: int) -> None:
    """Deals to those who are in, from `deck` and `face_down`. The starter has the top card.

    The piles, protection, mark and bets stay as they are. A bust may end the round at once.
    """
    for card in range(state.rules.kinds):
        state.unseen[card] = card == state.face_down
    for slot in range(state.top, state.bottom):
        state.unseen[state.deck[slot]] += 1
        state.deck_known_to[slot] = NONE
    state.alive = state.winners = 0
    for step in range(state.rules.players):
        seat = (starter + step) % state.rules.players
        state.tokens[seat] = 0
        if not state.out[seat]:
            draw_new_hand(state, seat)
            state.alive += 1
    state.over = state.returning = state.answering = state.is_match_won = False
    _go_on(state, starter)


@shared
def deal(state: State, starter: int) -> None:
    """Clears the table, shuffles, sets cards aside, and begins a round."""
    rules, size, state.marked = state.rules, 0, 0
    for seat in range(rules.players):
        state.out[seat] = state.protected[seat] = state.spied[seat] = False
        state.discard_sum[seat] = state.consolations[seat] = state.points[seat] = 0
        for other in range(rules.players):
            state.bets[seat, other] = 0
    to_turn_up = rules.face_up
    for card in range(rules.kinds):
        to_turn_up -= rules.fixed_face_up[card]
        for _ in range(rules.copies[card] - rules.fixed_face_up[card]):
            slot = below(state, size + 1)
            state.deck[size] = state.deck[slot]
            state.deck[slot] = card
            size += 1
    state.face_down = state.deck[size - 1]
    state.top, state.bottom = to_turn_up, size - 1
    take_up(state, starter)


@shared
def play(state: State, move: int) -> None:
    """Makes a legal move, and draws for whoever moves next."""
    seat, card = state.mover, card_of(move)
    if state.returning:
        _return_cards(state, move)
    elif state.answering:
        state.answering = False
        if move == DISCARD:
            redraw(state, seat)
    else:
        state.hand[seat], state.marked = kept_after(state, move), 0
        knowledge.notice_play(state, card, named_of(move))
        discard(state, seat, card)
        if has(state.rules.fatal, card):
            put_out(state, seat)
        else:
            take_steps(state, move)
    if not (state.returning or state.answering):
        _go_on(state, next_seat(state, state.turn))


@inline
def result(state: State, seat: int) -> tuple[float, float]:
    """The seat's share of the round, and its payoff: its tokens so far less the table's mean."""
    winners = tokens = 0
    for other in range(state.rules.players):
        winners += has(state.winners, other)
        tokens += state.tokens[other]
    share = has(state.winners, seat) / max(1, winners)
    return share, state.tokens[seat] - tokens / state.rules.players


@inline
def _strongest(state: State) -> int:
    rules, shown, best, seats = state.rules, 0, -1, 0
    for seat in range(rules.players):
        shown |= 0 if state.out[seat] else 1 << state.hand[seat]
    for seat in range(rules.players):
        if not state.out[seat] and not rules.loses_to[state.hand[seat]] & shown:
            tie_break = state.discard_sum[seat] if rules.discards_break_ties else 0
            score = (rules.worth[state.hand[seat]] + state.points[seat]) * 1024 + tie_break
            if score > best:
                best, seats = score, 0
            if score == best:
                seats |= 1 << seat
    return seats if rules.ties_win or seats & (seats - 1) == 0 else 0


@inline
def _pay(state: State) -> None:
    spy, spies = 0, 0
    for seat in range(state.rules.players):
        if state.spied[seat] and not state.out[seat]:
            spy, spies = seat, spies + 1
        if has(state.winners, seat):
            state.tokens[seat] += 1
            for backer in range(state.rules.players):
                state.tokens[backer] += state.bets[backer, seat]
    state.tokens[spy] += spies == 1


@inline
def _return_cards(state: State, move: int) -> None:
    seat, kept, first = state.mover, card_of(move), named_of(move)
    last = state.hand[seat] + state.drawn[0] + state.drawn[1] - kept - first
    had, state.hand[seat] = state.hand[seat], kept
    knowledge.notice_return(state, had)
    for placed in range(state.draws):
        state.deck[state.bottom] = last if placed else first
        state.deck_known_to[state.bottom] = seat
        state.bottom += 1
    state.returning = False
