"""Beliefs and values against a walk of every round that fits a view, by the rules alone."""

import functools
import math
from collections import Counter, defaultdict
from itertools import islice, product

import numpy as np
import pytest

from loveletter.engines.analysis import ranking_in_a_round
from loveletter.engines.sampled.core import inference
from loveletter.engines.sampled.core.lineup import Bot
from loveletter.engines.sampled.solution import CompiledPolicy
from loveletter.rules import Card, Game, Play, Return, Round
from loveletter.rules.facts import Chose, Reason, Related, Swapped, has_reason
from loveletter.rules.moves import cards_named, without
from tests.sampled.games import erratic, name_of, random_rounds, snapshot_of

SMALL_GAMES = [
    Game("classic", 3, (2, 1, 2, 0, 1, 1, 1, 1)),
    Game("classic", 3, (1, 2, 2, 1, 0, 2, 0, 0)),
    Game("2019", 3, (1, 1, 0, 1, 0, 1, 3, 1, 0, 0)),
]


def small(edition, **copies):
    return Game(edition, 3, {Card[name.upper()]: count for name, count in copies.items()})


def has(kind):
    return lambda turn: any(isinstance(fact, kind) for fact in turn.facts)


BISHOPS = small("premium", bishop=2, prince=1, count=1, constable=1, king=1, princess=1, jester=1)
CARDINALS = small("premium", cardinal=2, baroness=1, sycophant=1, priest=1, jester=1, count=2)
# Each deck, and a kind of turn that the viewer must have seen in it.
NEW_CARDS = {
    "an answer": (BISHOPS, has(Chose)),
    "a trade between others": (CARDINALS, lambda turn: turn.play.look and has(Swapped)(turn)),
    "two looks": (CARDINALS, lambda turn: turn.play.card == "Baroness" and turn.play.second),
    "an ambush": (
        small("premium", assassin=2, guard=3, jester=1, baron=1, baroness=1, handmaid=1),
        lambda turn: has_reason(turn.facts, Reason.AMBUSH),
    ),
    "a tie of unlike cards": (
        small("premium", dowager_queen=2, priest=2, cardinal=1, prince=1, count=2),
        lambda turn: any(isinstance(fact, Related) and fact.tied for fact in turn.facts),
    ),
    "a win for the lower card": (
        small("hobbit", ring=1, smaug=2, bard=1, legolas=1, tauriel=2, kili=1),
        lambda turn: turn.play.card == "Tauriel" and turn.out is not None,
    ),
    "a bust": (
        small("kanai", soldier=2, clown=1, wizard=2, general=1, minister=2),
        lambda turn: turn.is_bust,
    ),
}


class Rivals:
    """A model of the rivals as the manual describes it, asked through views."""

    def __init__(self, game, name):
        self.types = erratic(game).sampler.models[name].types
        self.mixes = [functools.cache(CompiledPolicy(each.player).choose) for each in self.types]
        self.careless = functools.cache(CompiledPolicy(Bot.CARELESS).choose)

    def likelihoods(self, view, move):
        def card_of(move):
            if isinstance(move, Return):
                return without(view.hand, *move.cards)
            return move.card if isinstance(move, Play) else move

        def chances(mix):
            card = sum(share for other, share in mix.items() if card_of(other) == card_of(move))
            return card, mix.get(move, 0) / card if card > 1e-4 else None

        any_card, any_way = chances(self.careless(view))
        for each, mix in zip(self.types, self.mixes, strict=True):
            card, way = chances(mix(view))
            way = any_way if way is None else way
            yield (card + each.slip * (any_card - card)) * (way + each.whim * (any_way - way))

    def fitting_rounds(self, view):
        """Each with its chance, and by rival and type the prior × the likelihood of their moves."""

        def walk(round, chance, types):
            if any(round.dealt[seat] not in (None, card) for seat, card in view.known_at_start):
                return
            if round.awaits_card:
                for card, copies in round.chances.items():
                    share = copies / sum(round.chances.values())
                    yield from walk(round.deal(card), chance * share, types)
                return
            mine = round.view(view.seat)
            settled = len(mine.turns) - bool(round.choice)
            if mine == view:
                yield round, chance, types
            elif mine.turns[:settled] == view.turns[:settled]:
                yield from choices(round, chance, types, settled)

        def choices(round, chance, types, turn):
            if round.is_over or turn == len(view.turns):
                return
            for move in round.legal_moves:
                if round.choice or move == view.turns[turn].play:
                    after = dict(types)
                    if (seat := round.to_move) in types:
                        found = self.likelihoods(round.view(seat), move)
                        after[seat] = [a * b for a, b in zip(types[seat], found, strict=True)]
                    yield from walk(round.apply(move), chance, after)

        seats = set(range(view.game.players)) - {view.seat}
        priors = dict.fromkeys(seats, tuple(each.prior for each in self.types))
        start = Round.undealt(view.game, starter=view.starter, snapshot=view.snapshot)
        return list(walk(start, 1.0, priors))


def weight_of(chance, types):
    return chance * math.prod(map(sum, types.values()))


def true_beliefs(view, rivals):
    chances = defaultdict(Counter)
    for round, chance, types in rivals.fitting_rounds(view):
        for seat in set(types) - view.out:
            chances[seat][round.hands[seat][0]] += weight_of(chance, types)
    return {s: {c: p / row.total() for c, p in row.items()} for s, row in chances.items()}


def true_values(view, rivals, as_played=lambda round, move: move):
    """By legal move, the share of the round, and that or the tokens less the mean."""
    own = functools.cache(CompiledPolicy(erratic(view.game).table.weights).choose)

    is_by_round = ranking_in_a_round(view.game) == "round"

    def win(round, players):
        if round.awaits_card:
            cards = round.chances.items()
            return sum(n * win(round.deal(c), players) for c, n in cards) / sum(n for _, n in cards)
        if round.is_over:
            paid = round.win_shares if is_by_round else round.tokens_won
            return np.array([round.win_shares[view.seat], paid[view.seat] - np.mean(paid)])
        mix = players[round.to_move](round.view(round.to_move))
        return sum(share * win(round.apply(move), players) for move, share in mix.items())

    wins, total = Counter(), 0
    for round, chance, types in rivals.fitting_rounds(view):
        total += weight_of(chance, types)
        for chosen in product(range(len(rivals.types)), repeat=len(types)):
            kinds = dict(zip(types, chosen, strict=True))
            players = {seat: rivals.mixes[kind] for seat, kind in kinds.items()} | {view.seat: own}
            weight = chance * math.prod(types[seat][kind] for seat, kind in kinds.items())
            for move in view.legal_moves:
                wins[move] += weight * win(round.apply(as_played(round, move)), players)
    return np.array([wins[move] / total for move in view.legal_moves])


def views_of(game, count, wanted):
    views = (round.view(round.to_move) for round in random_rounds(game, 200))
    return list(islice(filter(wanted, views), count))


def check_beliefs(view, rivals, model):
    beliefs = erratic(view.game).analyse(view, rivals=model).beliefs
    for seat, odds in true_beliefs(view, rivals).items():
        assert beliefs[seat] == pytest.approx(odds, abs=0.04)


def check_listed_values(view, rivals, model):
    analysis = erratic(view.game).analyse(view, rivals=model)
    guesses = [move for move in view.legal_moves if getattr(move, "named", None) is not None]
    named = {guess: cards_named(view.game, guess) for guess in guesses}

    def chance(guess):
        return sum(analysis.beliefs[guess.target].get(c, 0) for c in named[guess])

    def as_played(round, move):
        """Every miss counts as the likeliest guess that misses, but for a lone `solver`."""
        misses = [
            it for it in guesses if round.hands[it.target][0] not in cards_named(view.game, it)
        ]
        if move not in misses or (model == "solver" and len(analysis.beliefs) == 1):
            return move
        return max(
            (m for m in misses if (m.card, m.target) == (move.card, move.target)), key=chance
        )

    moves = analysis.moves
    found = np.array([(each.win, each.value_pp / 100) for each in moves])
    assert found == pytest.approx(true_values(view, rivals, as_played), abs=1e-4)
    assert not any(each.standard_error_pp for each in moves)


def cards_left(view):
    return view.deck_size + (len(view.hand) - 1) * view.is_returning


@pytest.mark.parametrize("model", ["people", "solver"])
@pytest.mark.parametrize("game", SMALL_GAMES, ids=name_of)
def test_sampled_beliefs_are_those_of_every_round_that_fits(game, model):
    rivals = Rivals(game, model)
    for view in views_of(game, 2, lambda view: len(view.turns) >= 2 and cards_left(view) > 1):
        check_beliefs(view, rivals, model)


@pytest.mark.parametrize(("game", "is_wanted"), NEW_CARDS.values(), ids=NEW_CARDS)
def test_beliefs_follow_each_way_to_learn_or_move_a_card(game, is_wanted):
    rivals = Rivals(game, "people")
    (view,) = views_of(game, 1, lambda view: any(map(is_wanted, view.turns)))
    check_beliefs(view, rivals, "people")


@pytest.mark.parametrize("game", [SMALL_GAMES[0], CARDINALS], ids=name_of)
def test_beliefs_and_values_go_on_from_a_snapshot(game):
    rivals, rounds = Rivals(game, "people"), random_rounds(game, 200)
    tables = (snapshot_of(round) for round in rounds if len(round.turns) == 2)
    told = next(each for each in tables if each.snapshot.known)
    check_beliefs(told.view(told.to_move), rivals, "people")
    # Advice takes a rival to know that their card is known, which their own view does not say.
    round = next(each for each in tables if not each.snapshot.known)
    while not round.is_over:
        view = round.view(round.to_move)
        (check_listed_values if cards_left(view) <= 1 else check_beliefs)(view, rivals, "people")
        round = round.apply(round.legal_moves[0])


def test_an_answer_and_tokens_in_mid_round_are_valued_without_sampling():
    rivals = Rivals(BISHOPS, "people")
    for wanted in (
        lambda view: view.deck_size == 0 and view.choice,
        lambda view: view.deck_size == 0 and "Bishop" in view.hand and view.bets,
        lambda view: view.deck_size == 1 and "Bishop" not in view.hand and view.drawn,
    ):
        (view,) = views_of(BISHOPS, 1, wanted)
        check_listed_values(view, rivals, "people")


@pytest.mark.parametrize("game", SMALL_GAMES, ids=name_of)
def test_placing_cards_by_the_rules_gives_the_same_beliefs(game, monkeypatch):
    monkeypatch.setattr(inference.Inference, "sample", inference.Inference._sample_by_the_rules)
    rivals = Rivals(game, "people")
    for view in views_of(game, 2, lambda view: len(view.turns) >= 2 and cards_left(view) > 1):
        beliefs = erratic(game).analyse(view, effort=5).beliefs
        for seat, odds in true_beliefs(view, rivals).items():
            assert beliefs[seat] == pytest.approx(odds, abs=0.1)


@pytest.mark.parametrize("game", SMALL_GAMES, ids=name_of)
def test_the_last_two_turns_are_valued_without_sampling(game):
    model = "solver" if "Chancellor" in game.cards else "people"  # That walk is the longest.
    rivals = Rivals(game, model)
    for left in (0, 1):
        for view in views_of(game, 1, lambda view, left=left: cards_left(view) == left):
            check_listed_values(view, rivals, model)


@pytest.mark.parametrize("game", SMALL_GAMES[1:], ids=name_of)
def test_sampled_values_are_within_their_errors_of_the_true_ones(game):
    rivals = Rivals(game, "counting")

    def has_no_guess(view):  # A missed guess stands in for all others.
        return cards_left(view) == 2 and (view.is_returning or "Guard" not in view.hand)

    for view in views_of(game, 1, has_no_guess):
        moves = erratic(game).analyse(view, rivals="counting", also=view.legal_moves).moves
        for each, win in zip(moves, true_values(view, rivals)[:, 0], strict=True):
            assert each.win == pytest.approx(win, abs=4 * each.standard_error_pp / 100 + 0.003)
