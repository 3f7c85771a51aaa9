"""The rules of a round, played in place on a state. Tests hold it to `loveletter.rules`."""

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.sampled.game import knowledge
from loveletter.sampled.game.chance import below
from loveletter.sampled.game.moves import card_of, kept_after, named_of, target_of
from loveletter.sampled.game.state import (
    BARON,
    CHANCELLOR,
    GUARD,
    HANDMAID,
    KING,
    NONE,
    PRIEST,
    PRINCE,
    PRINCESS,
    SPY,
    Rules,
    State,
    deck_size,
    next_seat,
)


@shared
def begin(state: State, starter: int) -> None:
    """Begins a round from `deck` and `face_down`. The starter is dealt the top card."""
    for card in range(state.rules.kinds):
        state.unseen[card] = card == state.face_down
    for slot in range(state.top, state.bottom):
        state.unseen[state.deck[slot]] += 1
        state.deck_known_to[slot] = NONE
    for step in range(state.rules.players):
        seat = (starter + step) % state.rules.players
        state.out[seat] = state.protected[seat] = state.spied[seat] = False
        state.discard_sum[seat] = 0
        _draw_new_hand(state, seat)
    state.alive = state.rules.players
    state.over = state.returning = False
    _start_turn(state, starter)


@shared
def deal(state: State, starter: int) -> None:
    """Shuffles, sets cards aside, and begins a round."""
    rules, size = state.rules, 0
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
    begin(state, starter)


@shared
def play(state: State, move: int) -> None:
    """Makes a legal move, and draws for whoever moves next."""
    if state.returning:
        _return_cards(state, move)
    else:
        state.hand[state.mover] = kept_after(state, move)
        knowledge.notice_play(state, card_of(move), named_of(move))
        _discard(state, state.mover, card_of(move))
        _take_effect(state, move)
    if state.returning:
        return
    if state.alive == 1 or deck_size(state) == 0:
        state.over = True
    else:
        _start_turn(state, next_seat(state, state.mover))


@inline
def winners(state: State) -> int:
    """The set of seats that won a finished round."""
    best, seats = -1, 0
    for seat in range(state.rules.players):
        if not state.out[seat]:
            tie_break = state.discard_sum[seat] if state.rules.discards_break_ties else 0
            score = state.rules.value[state.hand[seat]] * 1024 + tie_break
            if score > best:
                best, seats = score, 0
            if score == best:
                seats |= 1 << seat
    return seats


@inline
def spy_winner(state: State) -> int:
    """The seat that earns the Spy's token, or `NONE`."""
    winner, spies = NONE, 0
    for seat in range(state.rules.players):
        if state.spied[seat] and not state.out[seat]:
            winner, spies = seat, spies + 1
    return winner if spies == 1 else NONE


@inline
def result(state: State, seat: int) -> tuple[float, float]:
    """The seat's share of the round, and its payoff: the return on the scale of that share."""
    seats, spy, count = winners(state), spy_winner(state), 0
    for other in range(state.rules.players):
        count += seats >> other & 1
    won = seats >> seat & 1
    return won / count, won + (spy == seat) - (count + (spy != NONE)) / state.rules.players


@inline
def cards_above(rules: Rules, card: int) -> int:
    cards = 0
    for other in range(rules.kinds):
        cards |= (rules.value[other] > rules.value[card]) << other
    return cards


@inline
def _take_effect(state: State, move: int) -> None:
    seat, target, effect = state.mover, target_of(move), state.rules.effect[card_of(move)]
    if effect == HANDMAID:
        state.protected[seat] = True
    elif effect == PRINCESS:
        _eliminate(state, seat)
    elif effect == CHANCELLOR:
        _draw_for_mover(state, min(2, deck_size(state)))
        state.returning = state.draws > 0
    elif target == NONE:
        return
    elif effect == GUARD:
        _guard(state, target, named_of(move))
    elif effect == PRIEST:
        knowledge.notice_look(state, seat, target)
    elif effect == BARON:
        _baron(state, seat, target)
    elif effect == PRINCE:
        _prince(state, target)
    elif effect == KING:
        state.hand[seat], state.hand[target] = state.hand[target], state.hand[seat]
        knowledge.notice_trade(state, seat, target)


@inline
def _guard(state: State, target: int, named: int) -> None:
    if state.hand[target] == named:
        _eliminate(state, target)
    else:
        knowledge.notice_among(state, target, ~(1 << named))


@inline
def _baron(state: State, seat: int, target: int) -> None:
    mine, theirs = state.rules.value[state.hand[seat]], state.rules.value[state.hand[target]]
    if mine == theirs:
        knowledge.notice_tie(state, seat, target)
        return
    winner, loser = (seat, target) if mine > theirs else (target, seat)
    knowledge.notice_among(state, winner, cards_above(state.rules, state.hand[loser]))
    knowledge.notice_look(state, loser, winner)
    _eliminate(state, loser)


@inline
def _prince(state: State, target: int) -> None:
    if state.rules.effect[state.hand[target]] == PRINCESS:
        _eliminate(state, target)
    else:
        _discard(state, target, state.hand[target])
        _draw_new_hand(state, target)


@inline
def _return_cards(state: State, move: int) -> None:
    seat, kept, first = state.mover, card_of(move), named_of(move)
    last = state.hand[seat] + state.drawn[0] + state.drawn[1] - kept - first
    state.hand[seat] = kept
    knowledge.notice_return(state)
    for placed in range(state.draws):
        state.deck[state.bottom] = last if placed else first
        state.deck_known_to[state.bottom] = seat
        state.bottom += 1
    state.returning = False


@inline
def _start_turn(state: State, seat: int) -> None:
    state.mover = seat
    state.protected[seat] = False
    _draw_for_mover(state, 1)


@inline
def _draw_for_mover(state: State, count: int) -> None:
    state.draws = count
    for draw in range(count):
        state.drawn[draw], state.drawn_known_to[draw] = _draw(state)


@inline
def _draw_new_hand(state: State, seat: int) -> None:
    state.hand[seat], known_to = _draw(state)
    knowledge.notice_new_hand(state, seat, known_to)


@inline
def _draw(state: State) -> tuple[int, int]:
    """The top card, or the face-down one from an empty deck, and the seat that knows it."""
    if deck_size(state) == 0:
        return state.face_down, NONE
    state.top += 1
    return state.deck[state.top - 1], state.deck_known_to[state.top - 1]


@inline
def _discard(state: State, seat: int, card: int) -> None:
    state.unseen[card] -= 1
    state.discard_sum[seat] += state.rules.value[card]
    if state.rules.effect[card] == SPY:
        state.spied[seat] = True


@inline
def _eliminate(state: State, seat: int) -> None:
    _discard(state, seat, state.hand[seat])
    state.out[seat] = True
    state.alive -= 1
