"""What the rules alone prove of a move, and mending a network's mix with that.

The network follows each hand by itself, so it misses longer arguments, such as that a Baron's tie
and one of the two cards give the other.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from loveletter.rules import Card, Game, Move, Play, Seat, View
from loveletter.rules.facts import Facts, MatchWon, Out, Token
from loveletter.rules.fitting import happening
from loveletter.rules.moves import DISCARD, cards_named, plays_at, without
from loveletter.rules.resolution import outcomes
from loveletter.rules.steps import Ambush, Earn, Fatal, SoleBonus

_Possible: TypeAlias = Callable[[Seat], tuple[Card, ...]]  # `View.possible_cards`, which is slow


def foreseen(view: View, play: Play, theirs: Card | None = None) -> Facts:
    """What comes of `play`, if a rival who is its only target holds `theirs`."""
    (kept,) = without(view.hand, play.card)
    hands = {play.target: theirs, view.seat: kept}
    return happening(view.game, outcomes(view.board, view.tokens, view.seat, play), hands.get, None)


def is_out(facts: Facts, seat: Seat) -> bool:
    return any(isinstance(fact, Out) and fact.seat == seat for fact in facts)


def tokens_in(facts: Facts, seat: Seat) -> int:
    return sum(isinstance(fact, Token) and fact.seat == seat for fact in facts)


def mended(view: View, mix: dict[Move, float]) -> dict[Move, float]:
    """`mix` with no certain win passed up, and no guess that cannot hit where another can.

    A guess that names the card kept is a bluff, and is left as it is.
    """
    possible = functools.cache(view.possible_cards)
    if wins := _certain_wins(view, possible):
        return mix if set(mix) <= set(wins) else {wins[0]: 1.0}
    moved: defaultdict[Move, float] = defaultdict(float)
    for move, share in mix.items():
        is_bluff = _names_own_card(view, move)
        moved[move if is_bluff else _with_possible_guess(view, move, possible)] += share
    return dict(moved)


def is_fatal(view: View, move: Move) -> bool:
    """Whether the move puts its own player out for nothing, whatever cards the others hold."""
    me = view.seat
    if len(view.board.survivors) == 2 and any(
        bet.seat == me and bet.other not in view.out for bet in view.bets
    ):
        return False
    if isinstance(move, Play):
        ways = _ways(view, move, view.possible_cards)
        return all(is_out(facts, me) and not tokens_in(facts, me) for facts in ways)
    is_lost = move == DISCARD and isinstance(view.game.trait[view.hand[0]], Fatal)
    return is_lost and not view.board.consolations(me)


def sure_knock_outs(view: View) -> list[Play]:
    """The plays that put a rival out, whatever card that rival can hold."""
    possible = functools.cache(view.possible_cards)
    return [
        play
        for play in view.legal_moves
        if isinstance(play, Play)
        and play.target in view.board.rivals
        and all(is_out(facts, play.targets[0]) for facts in _ways(view, play, possible))
    ]


def knock_out_chances(view: View, play: Play, belief: Mapping[Card, float]) -> tuple[float, float]:
    """That a play puts out its one target, given the chance of each card; and its own player."""
    ways = [(foreseen(view, play, card), chance) for card, chance in belief.items()]
    hit, risk = (
        sum(chance for facts, chance in ways if is_out(facts, seat))
        for seat in (play.targets[0], view.seat)
    )
    return hit, risk


def _ways(view: View, play: Play, possible: _Possible) -> Iterator[Facts]:
    """What comes of `play`, for each card that can make a difference."""
    if play.target in (None, view.seat) or play.second is not None:
        yield foreseen(view, play)
    else:
        yield from (foreseen(view, play, card) for card in possible(play.targets[0]))


def _certain_wins(view: View, possible: _Possible) -> list[Move]:
    """Of the match, or else of the round. Those that earn the most tokens on the way."""
    game, me = view.game, view.seat
    is_duel = len(view.board.survivors) == 2
    # A play earns at most one token, besides those for going out.
    most = view.tokens[me] + tokens_in(view.awards, me) + 1 + len(view.board.consolations(me))
    if not is_duel and not (game.pays_in_mid_round and most >= game.goal):
        return []
    gains: dict[Move, int] = {}
    for play in view.legal_moves:
        if not isinstance(play, Play):
            continue
        if all(_wins(view, play, way) for way in _ways(view, play, possible)):
            gains[play] = min(tokens_in(way, me) for way in _ways(view, play, possible))
    return [play for play, gain in gains.items() if gain == max(gains.values())]


def _wins(view: View, play: Play, facts: Facts) -> bool:
    """A win of the round does not count if it pays a rival too, or if waiting can earn more."""
    game, me, survivors = view.game, view.seat, view.board.survivors
    if champions := [fact.seat for fact in facts if isinstance(fact, MatchWon)]:
        return champions == [me]
    if len(survivors) > 2 or not any(is_out(facts, seat) for seat in survivors if seat != me):
        return False
    (kept,) = without(view.hand, play.card)
    can_earn = game.action[kept].has(Earn) and not game.action[play.card].has(Earn)
    return not (can_earn or isinstance(game.trait[kept], SoleBonus) or _pays_a_rival(view, facts))


def _pays_a_rival(view: View, facts: Facts) -> bool:
    return any(isinstance(fact, Token) and fact.seat != view.seat for fact in facts)


def _names_own_card(view: View, move: Move) -> bool:
    if not isinstance(move, Play) or move.named is None:
        return False
    return without(view.hand, move.card)[0] in cards_named(view.game, move)


def _with_possible_guess(view: View, move: Move, possible: _Possible) -> Move:
    """A guess at a rival who is paid for going out may be meant to miss."""
    if not isinstance(move, Play) or move.target is None or move.named is None:
        return move
    game, target = view.game, move.target

    def copies_hit(play: Play) -> int:
        hit = _cards_hit(game, play).intersection(possible(target))
        return sum([view.unseen[game.index[card]] for card in hit])

    if view.board.wastes(move) or view.board.consolations(target) or copies_hit(move):
        return move
    likeliest = max(reversed([*plays_at(game, view.seat, move.card, move.targets)]), key=copies_hit)
    return likeliest if copies_hit(likeliest) else move


@functools.lru_cache(maxsize=4096)
def _cards_hit(game: Game, guess: Play) -> frozenset[Card]:
    traps = (card for card, trap in game.traits(Ambush).items() if trap.against == guess.card)
    return cards_named(game, guess).difference(traps)
