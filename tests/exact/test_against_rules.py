"""The positions, played against `rules` on random games of the real deck and of odd ones."""

import functools
import itertools

import pytest

from loveletter.exact.game.locating import locate
from loveletter.exact.game.moves import NOBODY, RIVAL, SELF
from loveletter.exact.game.positions import first_position, list_positions
from loveletter.policies.exact_terms import CARDS, fields_at, history_of
from loveletter.policies.position import Position
from loveletter.rules import Game, Play
from loveletter.tables.set_ups import SetUp, set_ups
from tests.rules.play import label, random_rounds

GAMES = [
    Game(),
    Game(deck=(1, 1, 2, 1, 2, 2, 2, 2), face_up=0),
    Game(deck=(3, 0, 0, 4, 2, 0, 0, 0), face_up=1),
]


@functools.cache
def complete_positions(game):
    return list_positions((set_up.deck for set_up in set_ups(game)), complete=True)


def decisions(game):
    positions = complete_positions(game)
    for rounds in random_rounds(game, 250):
        root = first_position(positions, SetUp(game, rounds[0].face_up).deck)
        for round in rounds[:-1]:
            view = round.view(round.to_move)
            index, lead = locate(positions, root, history_of(view))
            yield round, view, positions, index, lead


def moves_with(view, positions, index):
    """Each move of the position that the view's hand can make, with the card kept."""
    at = positions.at[index]
    seats = {NOBODY: None, SELF: view.seat, RIVAL: 1 - view.seat}
    for move in positions.moves[at["first_move"] :][: at["moves"]]:
        for played, kept in set(itertools.permutations(map(CARDS.index, view.hand))):
            if move["card"] == played and int(move["kept"]) >> kept & 1:
                guess = CARDS[move["guess"]] if move["guess"] >= 0 else None
                yield Play(CARDS[played], seats[move["target"]], guess), move, kept


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_a_position_has_the_legal_moves_and_the_possible_cards(game):
    for _, view, positions, index, lead in decisions(game):
        plays = [play for play, _, _ in moves_with(view, positions, index)]
        assert sorted(map(repr, plays)) == sorted(map(repr, view.legal_moves))
        position = Position(*fields_at(int(positions.keys[index]), lead))
        assert tuple(position.odds(view.hand)) == view.possible_cards(1 - view.seat)
        assert position.deck_size == view.deck_size
        assert position.started == (view.seat == view.starter)


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_every_move_ends_the_round_as_the_rules_do(game):
    showdowns = ties = 0
    for round, view, positions, index, lead in decisions(game):
        rival = CARDS.index(round.view(1 - view.seat).hand[0])
        for play, move, kept in moves_with(view, positions, index):
            after, pair = round.apply(play), 8 * rival + kept
            wins, loses = (int(move[field]) >> pair & 1 for field in ("wins", "losses"))
            assert (1 - view.seat in after.out, view.seat in after.out) == (wins, loses)
            if wins or loses:
                continue
            edges = positions.edges[move["first_edge"] :][: move["edges"]]
            (edge,) = (edge for edge in edges if int(edge["taken_by"]) >> pair & 1)
            mine, theirs = (CARDS.index(after.view(s).hand[0]) for s in (view.seat, 1 - view.seat))
            assert after.is_over == move["final"]
            assert int(edge["mover_holds"]) >> mine & 1
            if after.is_over:
                margin = mine - theirs or lead + edge["gain"]
                assert after.returns[view.seat] == (margin > 0) * 1 - (margin < 0) * 1
                showdowns, ties = showdowns + 1, ties + (mine == theirs)
    assert showdowns > 10
    assert ties > 0
