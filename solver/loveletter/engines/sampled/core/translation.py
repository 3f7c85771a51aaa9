"""Games and moves, from the form that the rules give them to that of the kernels."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import assert_never

from loveletter.engines.sampled.core import cards
from loveletter.engines.sampled.core.cards import KINDS, MOST_STEPS, NONE, Rules
from loveletter.engines.sampled.core.moves import DISCARD, KEEP, aimed_at_two, move_of
from loveletter.engines.sampled.core.roles import role_of
from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Game, Move, Play, Return, steps
from loveletter.rules.editions import Ties
from loveletter.rules.moves import UNNAMEABLE, Answer, busting, is_barred, plays_at


@functools.lru_cache(maxsize=256)
def rules_of(game: Game) -> Rules:
    """With no score and no set-up. It is shared, so copy it before any change."""
    kinds, rules = len(game.cards), Rules.zeros()
    if kinds > KINDS:
        raise LoveLetterError(f"the simulator holds {KINDS} kinds of card, not {kinds}")
    rules.players, rules.kinds, rules.face_up = game.players, kinds, game.face_up
    rules.copies[:kinds], rules.needs[:] = game.deck, game.goal
    rules.discards_break_ties = game.ties is not Ties.ALL
    rules.ties_win = game.ties is not Ties.NOBODY
    rules.may_choose_protected = game.edition.may_choose_protected
    rules.nameable = encode_cards(game, (c for c in game.cards if game.value[c] != UNNAMEABLE))
    rules.card_with[:] = NONE
    for index, card in enumerate(game.cards):
        value = rules.value[index] = rules.worth[index] = game.value[card]
        rules.equal[index] = encode_cards(game, (c for c in game.cards if game.value[c] == value))
        rules.above[index] = encode_cards(game, (c for c in game.cards if game.value[c] > value))
        rules.role[index] = role_of(game.action[card], game.trait[card])
        rules.card_with[rules.role[index]] = index
        _describe_action(rules, game, card)
        _describe_trait(rules, game, card)
    is_odd = rules.points.any() or rules.loses_to.any() or (rules.worth != rules.value).any()
    rules.has_plain_showdown = not is_odd
    return rules


def _describe_action(rules: Rules, game: Game, card: Card) -> None:
    index, action = game.index[card], game.action[card]
    if aim := action.aim:
        rules.sizes[index] = sum(1 << size for size in aim.sizes)
        rules.includes_me |= aim.includes_me << index
        rules.looks |= aim.looks << index
        rules.names |= (aim.names is not None) << index
        rules.names_number |= (aim.names is steps.Naming.NUMBER) << index
        guesses = (_named(game, play) for play in plays_at(game, 0, card, (1,)))
        rules.guesses[index] = encode_cards(game, filter(None, guesses))
    program = list(_encoded(game, action.steps))
    if len(program) > MOST_STEPS:
        raise LoveLetterError(f"the simulator holds {MOST_STEPS} steps, and the {card} has more")
    if {(cards.EXCHANGE, 0), (cards.REDRAW, True)} & set(program[:-1]):
        raise LoveLetterError(f"the simulator needs the {card}'s decision to be its last step")
    rules.steps[index] = len(program)
    for place, step in enumerate(program):
        rules.step[index, place], rules.argument[index, place] = step


def _encoded(game: Game, sequence: Sequence[steps.Step]) -> Iterator[tuple[int, int]]:
    """Each step with its argument."""
    for step in sequence:
        match step:
            case steps.Guess():
                after_a_hit = list(_encoded(game, step.hit))
                yield from ((cards.GUESS, len(after_a_hit)), *after_a_hit)
            case steps.Look():
                yield cards.LOOK, 0
            case steps.Compare():
                yield cards.COMPARE, step.higher_is_out
            case steps.Swap():
                yield cards.SWAP, 0
            case steps.Redraw():
                yield cards.REDRAW, step.optional
            case steps.Exchange():
                yield cards.EXCHANGE, 0
            case steps.PutOut():
                yield cards.PUT_OUT, 0
            case steps.Earn():
                yield cards.EARN, encode_card(game, step.unless_named)
            case steps.Protect():
                yield cards.PROTECT, 0
            case steps.Mark():
                yield cards.MARK, 0
            case steps.Bet():
                yield cards.BET, 0
            case _:
                assert_never(step)


def _describe_trait(rules: Rules, game: Game, card: Card) -> None:
    index, others = game.index[card], game.cards
    rules.barred_by[index] = encode_cards(game, (c for c in others if is_barred(game, card, c)))
    rules.busts_with[index] = encode_cards(game, (c for c in others if busting(game, (card, c))))
    match trait := game.trait[card]:
        case steps.Forced() | None:
            pass
        case steps.Busts():
            rules.busting |= 1 << index
        case steps.Ambush():
            rules.ambushed_by[game.index[trait.against]] |= 1 << index
        case steps.Fatal():
            rules.fatal |= 1 << index
        case steps.SoleBonus():
            rules.sole_bonus |= 1 << index
        case steps.Consolation():
            rules.consoling |= 1 << index
        case steps.ShowdownBonus():
            rules.points[index] = trait.points
        case steps.Worth():
            rules.worth[index] = trait.value
        case steps.LosesTo():
            rules.loses_to[index] = 1 << game.index[trait.card]
        case _:
            assert_never(trait)


def encode_card(game: Game, card: Card | None) -> int:
    return NONE if card is None else game.index[card]


def encode_cards(game: Game, members: Iterable[Card]) -> int:
    return sum({1 << game.index[card] for card in members})


def encode_move(game: Game, move: Move, hand: Sequence[Card] = ()) -> int:
    """`hand` is needed for a return, which is told by the card that it keeps."""
    if isinstance(move, Answer):
        return DISCARD if move.discards else KEEP
    if isinstance(move, Return):
        (kept,) = Counter(hand) - Counter(move.cards)
        return _pack(game.index[kept], NONE, game.index[move.cards[0]])
    return _encode_play(game, move)


@functools.lru_cache(maxsize=8192)
def _encode_play(game: Game, move: Play) -> int:
    card, target = game.index[move.card], NONE if move.target is None else move.target
    if move.second is not None:
        first, second = (move.second, target) if move.look == move.second else move.targets
        return _add_second(_pack(card, first, NONE), second)
    return _pack(card, target, encode_card(game, _named(game, move)))


def _named(game: Game, play: Play) -> Card | None:
    """A number is named as the first card that has it."""
    if play.number is None:
        return play.guess
    return next(card for card in game.cards if game.value[card] == play.number)


_pack: Callable[[int, int, int], int] = move_of.py_func  # type: ignore[attr-defined]
_add_second: Callable[[int, int], int] = aimed_at_two.py_func  # type: ignore[attr-defined]
