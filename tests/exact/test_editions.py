"""The rules beyond classic's: a second token, busts, wasted cards and other ties."""

import shutil

import pytest

from loveletter import Card, Game, LoveLetterError, Play, Solutions, advise, exploitability
from loveletter.bots import built_in
from loveletter.bots.built_in import Advisor
from loveletter.engines.container import TableError
from loveletter.engines.exact.core import resolving
from loveletter.engines.exact.core.rules import obstacle
from loveletter.engines.exact.files import read_exact_table
from loveletter.engines.exact.set_ups import set_ups_of
from loveletter.engines.exact.solving import solve_to_target
from loveletter.records import read_record
from tests.exact.cases import small_game, write_coarse_table, write_table
from tests.exact.second_opinion import openspiel_pp

SIXTEEN = Game("2019", deck=(0, 5, 2, 2, 2, 2, 0, 1, 1, 1))
SMALL = {
    "a hit pays two, but for Robin": small_game("2,1,0,1,0,0,0,1", "batman"),
    "the Joker may deny a second token": small_game("2,1,0,0,1,0,0,1", "batman"),
    "the Minister busts": small_game("1,0,1,0,1,1,1,1", "kanai"),
    "a Wizard may be wasted": small_game("1,0,0,2,2,0,0,1", "kanai"),
    "ties go to all": small_game("1,2,2,0,1,0,0,0", ties="all"),
    "ties go to nobody": small_game("1,2,0,2,1,0,0,0", ties="nobody"),
    "a Spy may be named": small_game("0,1,1,1,0,1,0,0,0,1", "2019"),
}
by_rule = pytest.mark.parametrize("game", SMALL.values(), ids=SMALL)


@by_rule
def test_openspiel_finds_the_certificate_of_a_coarse_table(game, tmp_path):
    ours = write_coarse_table(tmp_path, game).exploitability_pp
    assert ours > 0.1
    assert openspiel_pp(Solutions(tmp_path).for_game(game), game) == pytest.approx(ours, abs=4e-5)


@by_rule
def test_a_solve_comes_near_an_equilibrium(game, tmp_path):
    assert solve_to_target(game, tmp_path, 0.02).stopped_by == "target"


@pytest.mark.parametrize("rule", ["the Joker may deny a second token", "the Minister busts"])
def test_search_takes_most_of_the_error_out_of_a_coarse_table(rule, tmp_path):
    game = SMALL[rule]
    table_pp = write_coarse_table(tmp_path, game).exploitability_pp
    found = openspiel_pp(Advisor(Solutions(tmp_path).for_game(game)), game)
    assert found <= 0.6 * table_pp + resolving.TOLERANCE_PP


class Wayward:
    def choose_at(self, position, hand):
        first, *_, last = position.legal_moves(hand) * 2
        return first if first == last else {first: 0.75, last: 0.25}


@pytest.mark.parametrize(
    ("bot", "game"),
    [
        (Wayward(), small_game("1,0,0,1,1,0,1,1", "kanai")),
        (Wayward(), small_game("0,1,1,1,0,1,0,0,0,1", "2019")),
        (built_in.uniform, small_game("0,1,1,1,0,1,0,0,0,1", "2019")),
        (built_in.counting, small_game("2,1,0,1,0,0,0,1", "batman")),
    ],
)
def test_a_position_policy_has_the_exploitability_that_openspiel_finds(bot, game):
    found = exploitability(bot, game)
    assert found.exact
    assert found.exploitability_pp == pytest.approx(openspiel_pp(bot, game), abs=4e-5)
    assert all(set(leak.hand) <= set(game.cards) for leak in found.leaks)


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (Game(players=3), "3 players"),
        (Game("2019"), "cannot play the Spy or Chancellor"),
        (Game("hobbit"), "cannot play the Ring or Tauriel"),
        (Game("premium"), "17 kinds of card"),
        (Game(deck=(6, 2, 2, 2, 2, 1, 1, 1), face_up=0), "17 cards in play"),
    ],
)
def test_the_engine_says_why_it_cannot_take_a_game(game, reason, tmp_path):
    assert reason in obstacle(game)
    with pytest.raises(LoveLetterError, match=reason):
        solve_to_target(game, tmp_path, 1)


def test_only_games_that_play_alike_share_their_files():
    def files(game):
        return {set_up.file_name for set_up in set_ups_of(game)}

    assert files(Game(ties="nobody", goal=3)) == files(Game())
    assert files(SIXTEEN) == files(Game(ties="all"))
    games = [
        Game(name, ties=ties)
        for name in ("classic", "batman", "kanai")
        for ties in ("all", "discards")
    ]
    assert len(set().union(*map(files, games))) == 92 * len(games)


def test_a_table_in_another_games_place_is_refused(tmp_path):
    path = write_table(tmp_path, small_game("2,1,0,1,0,0,0,1", "batman"), effort=0)
    with pytest.raises(TableError, match="holds another set-up: exact/batman/"):
        read_exact_table(shutil.copy(path, tmp_path / "exact" / path.name))


def test_a_table_never_names_a_card_that_classic_lacks(tmp_path):
    game = small_game("0,1,1,1,1,1,0,1,1,1", "2019")
    write_coarse_table(tmp_path, game)
    text = "edition: 2019\ndeck: 0,1,1,1,1,1,0,1,1,1\nface up: none\n"
    view = read_record(f"{text}I hold Guard\nI draw Princess").view()
    moves = {each.move: each for each in advise(view, solutions=Solutions(tmp_path)).moves}
    spy, chancellor = (moves[Play(Card.GUARD, 1, card)] for card in (Card.SPY, Card.CHANCELLOR))
    assert (spy.probability, chancellor.probability) == (0, 0)
    assert 0 < spy.win == chancellor.win


BATMAN = """
edition: batman
players: Ann, Bo
me: Ann
deck: 4,1,0,0,0,0,1,1
face up: none
tokens: Ann 0, Bo {theirs}
starter: Bo
Ann holds Joker
Bo plays Catwoman on Ann
Ann draws Harley Quinn
"""


def test_the_joker_denies_a_second_token_unless_the_first_loses_the_match(tmp_path):
    """Bo has seen the Joker, and every card that he can hold is a Batman."""
    solve_to_target(small_game("4,1,0,0,0,0,1,1", "batman"), tmp_path, 0.1)
    early, late = (
        advise(
            read_record(BATMAN.format(theirs=n)).view(), solutions=Solutions(tmp_path), search=True
        )
        for n in (0, 6)
    )
    assert (early.recommended.text, early.certified) == ("Joker", True)
    assert early.moves[1].loss_pp == pytest.approx(50, abs=0.1)
    assert (late.engine, late.certified) == ("sampled", False)
