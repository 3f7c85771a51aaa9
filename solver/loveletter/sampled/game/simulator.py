"""A round, played in place on a state. Tests hold it to `loveletter.rules`."""

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.sampled.game import knowledge
from loveletter.sampled.game.cards import NONE, has
from loveletter.sampled.game.chance import below
from loveletter.sampled.game.handling import discard, draw_for_mover, draw_new_hand, put_out, redraw
from loveletter.sampled.game.moves import DISCARD, card_of, kept_after, named_of
from loveletter.sampled.game.state import State, deck_size, next_seat
from loveletter.sampled.game.steps import take_steps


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
