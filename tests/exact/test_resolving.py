"""Search in two-player classic: it keeps the certificate, and depends only on what is public."""

import random

import pytest

from loveletter import Solutions, advise, read_record
from loveletter._cancelling import cancelled_by
from loveletter.bots import built_in
from loveletter.bots.built_in import Advisor
from loveletter.engines.cache import Cache
from loveletter.engines.exact import files
from loveletter.engines.exact import solution as adapter
from loveletter.engines.exact.core import resolving
from loveletter.engines.store import BUNDLED
from loveletter.evaluation.rounds import self_play
from loveletter.rules import Card, Game, Round
from tests.exact.cases import small_game, write_coarse_table, write_table
from tests.exact.second_opinion import openspiel_pp

MOST_UNSEEN = resolving.MOST_UNSEEN  # which the other tests lower
FACE_UP = Card.PRIEST, Card.PRIEST, Card.KING
LATE = """
players: Ann, Bo
me: Ann
face up: Priest, Priest, King
Ann holds {held}
Ann draws Guard
Ann plays Guard on Bo naming Baron: miss
Bo plays Guard on Ann naming Countess: miss
Ann draws Handmaid
Ann plays Handmaid
Bo plays Guard
Ann draws Guard
Ann plays Guard on Bo naming Prince: miss
Bo plays Handmaid
Ann draws {drawn}
"""


@pytest.fixture(autouse=True)
def _full_search(monkeypatch):
    monkeypatch.setattr(resolving, "MOST_UNSEEN", MOST_UNSEEN)


@pytest.fixture(autouse=True)
def forget(monkeypatch):
    """Empties the cache of re-solves, now and whenever it is called."""

    def forget(max_bytes=10**8):
        monkeypatch.setattr(adapter, "_resolves", Cache(max_bytes))
        return adapter._resolves

    forget()
    return forget


@pytest.fixture(scope="module")
def solution():
    return Solutions(BUNDLED).for_game(Game())


def late(held="Baron", drawn="Prince"):
    return read_record(LATE.format(held=held, drawn=drawn)).view()


@pytest.mark.parametrize("deck", ["1,0,0,2,1,0,0,2", "1,2,2,0,0,0,0,0", "1,0,0,0,1,1,1,1"])
def test_search_takes_most_of_the_error_out_of_a_coarse_table(deck, tmp_path):
    game = small_game(deck)
    table_pp = write_coarse_table(tmp_path, game).exploitability_pp
    assert table_pp > 0.5
    assert openspiel_pp(Advisor(Solutions(tmp_path).for_game(game)), game) <= 0.6 * table_pp


@pytest.mark.parametrize("most_unseen", [5, 9], ids=["after the table", "from the first turn"])
def test_search_keeps_the_certificate_of_a_good_table(most_unseen, tmp_path, monkeypatch):
    monkeypatch.setattr(resolving, "MOST_UNSEEN", most_unseen)
    game = small_game("2,0,0,2,0,1,0,1")
    table_pp = files.read_exact_table(
        write_table(tmp_path, game, effort=8)
    ).certificate.exploitability_pp
    assert table_pp < resolving.TOLERANCE_PP
    found = openspiel_pp(Advisor(Solutions(tmp_path).for_game(game)), game)
    assert found <= table_pp + resolving.TOLERANCE_PP


def test_a_result_that_fails_its_check_leaves_the_table_in_charge(solution, monkeypatch):
    monkeypatch.setattr(resolving, "_COARSE_ITERATIONS", 1)
    monkeypatch.setattr(resolving, "_CHECKS", (1,))
    assert solution.analyse(late(), search=True) == solution.analyse(late())


def test_only_search_re_solves_and_the_answer_says_so(solution, forget):
    cache, plain = forget(), advise(late())
    assert (plain.searched, plain.certified, cache.stats().misses) == (False, True, 0)
    searched = solution.analyse(late(), search=True)
    assert (searched.searched, searched.certified, cache.stats().loads) == (True, True, 2)


def test_a_chain_is_rebuilt_the_same_from_a_cache_too_small_to_hold_it(solution, forget):
    first = solution.analyse(late(), search=True)
    cache = forget(max_bytes=1)
    assert solution.analyse(late(), search=True) == first
    assert cache.stats().bytes < 50_000


def test_every_hand_shares_the_same_re_solves(solution, forget):
    cache = forget()
    for held, drawn in (("Baron", "Prince"), ("Princess", "Guard"), ("Prince", "Countess")):
        assert solution.analyse(late(held, drawn), search=True).searched
    assert cache.stats().loads == 2


def test_a_re_solve_stops_when_it_is_cancelled_and_leaves_nothing_behind(solution, forget):
    cache, looks = forget(), []

    def check():
        looks.append(None)
        if len(looks) == 3:
            raise TimeoutError

    with cancelled_by(check), pytest.raises(TimeoutError):
        solution.analyse(late(), search=True)
    assert cache.stats().loads == 0
    assert solution.analyse(late(), search=True).searched


def test_late_advice_between_card_counters_agrees_with_its_values(solution, monkeypatch):
    monkeypatch.setattr(resolving, "MOST_UNSEEN", 7)
    rng, coarse_before, coarse_after = random.Random(0), 0, 0
    for _ in range(60):
        for round in self_play(
            built_in.counting, Round.shuffled(Game(), rng, face_up=FACE_UP), rng
        ):
            if round.is_over or (view := round.view(round.to_move)).deck_size > 3:
                continue
            analysis, rival = solution.analyse(view, search=True), 1 - view.seat
            assert sum(each.probability for each in analysis.moves) == pytest.approx(1)
            assert tuple(analysis.beliefs[rival]) == view.possible_cards(rival)
            coarse_before += solution.analyse(view).coarse
            coarse_after += analysis.coarse
    assert coarse_after == 0 < coarse_before
