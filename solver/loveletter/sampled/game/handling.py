"""Cards and tokens moved about the table: what steps and turns are made of."""

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.sampled.game import knowledge
from loveletter.sampled.game.cards import NONE, has
from loveletter.sampled.game.state import State, deck_size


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
