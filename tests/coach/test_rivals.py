import json
import pickle
import random
from itertools import islice
from pathlib import Path

import pytest

from loveletter import Game, LoveLetterError, Match, Round, advise, judge, read_record, write_record
from loveletter.bots import built_in
from loveletter.bots.built_in import Advisor
from loveletter.coach.advice.explanations import explain
from loveletter.coach.advice.verdicts import Grade
from loveletter.coach.play.bot_match import BotMatch
from loveletter.engines.analysis import MODELS
from loveletter.engines.sampled.core import inference
from loveletter.engines.solutions import default_solutions
from loveletter.evaluation import arena
from loveletter.evaluation.rounds import self_play
from loveletter.records import parse_move
from tests.coach.games import CLASSIC, HEADER, THREE, decisions, view_of

CASES = Path(__file__).parents[1] / "cases" / "advice"
MID_ROUND = HEADER + "Ann holds Baron\nBo plays Guard on Ann naming King\nAnn draws Guard"
FOUR = view_of((CASES / "one-guess-tells-little.txt").read_text())
MATCH_POINT = (CASES / "do-not-hand-over-the-match.txt").read_text()


def mix_of(advice):
    return {each.move: each.probability for each in advice.moves if each.probability}


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ({}, ("solver", "exact", False, True)),
        ({"search": True}, ("solver", "exact", False, True)),
        ({"rivals": "people"}, ("people", "sampled", True, False)),
        ({"rivals": "counting", "search": False}, ("counting", "sampled", False, True)),
    ],
)
def test_two_player_classic_keeps_its_certificate_while_the_mix_is_the_tables(options, answer):
    view = view_of(MID_ROUND)
    advice = advise(view, **options)
    assert (advice.rivals, advice.engine, advice.searched, advice.certified) == answer
    if advice.certified:
        assert mix_of(advice) == default_solutions().for_game(CLASSIC).choose(view)


def test_without_search_the_mix_is_the_tables_and_the_advisor_plays_the_searched_one():
    table = default_solutions().for_game(FOUR.game)
    assert mix_of(advise(FOUR, search=False)) == table.choose(FOUR)
    assert Advisor(table).choose(FOUR) == mix_of(advise(FOUR)) != table.choose(FOUR)


def test_an_unknown_model_is_refused():
    for view in (FOUR, view_of(MID_ROUND)):
        with pytest.raises(LoveLetterError, match="no rival model 'experts': choose people"):
            advise(view, rivals="experts")


def test_each_model_has_its_own_beliefs_and_random_rivals_give_little_away():
    advice = {rivals: advise(FOUR, rivals=rivals) for rivals in MODELS}
    beliefs = {rivals: each.beliefs["Bo"] for rivals, each in advice.items()}
    counted = advice["uniform"].counting_odds["Bo"]

    def shift(rivals):
        return max(abs(beliefs[rivals][card] - chance) for card, chance in counted.items())

    assert shift("people") < shift("solver")
    assert shift("people") < shift("counting")
    assert len({tuple(belief.values()) for belief in beliefs.values()}) == len(MODELS)


def match_among(policy, rounds):
    """The first player's views, ending at a decision."""
    rng, match, views = random.Random(3), Match.start(Game("2019", 3)), []
    while len(views) < rounds:
        *_, end = self_play(policy, match.deal(rng), rng)
        if not match.after(end).is_over:
            views.append(end.view(0))
            match = match.after(end)
    while True:
        for step in self_play(policy, match.deal(rng), rng):
            if step.to_move == 0 and step.turns:
                return [*views, step.view(0)]


@pytest.mark.parametrize("words", ["a card counter", "a strong player"])
def test_people_learns_a_rivals_type_from_the_records_earlier_rounds(words):
    table = default_solutions().for_game(THREE)
    views = match_among(built_in.counting if "counter" in words else table, 6)
    record = read_record(write_record(views))
    learnt, fresh = advise(record.view()), advise(views[-1])
    assert record.view().earlier == tuple(views[:-1])
    (note,) = [note for note in learnt.notes if note.startswith("in earlier rounds")]
    assert note.endswith(f"played most like {words}")
    assert not any("earlier" in note for note in fresh.notes)
    assert learnt.beliefs != fresh.beliefs
    assert [len(each.view.earlier) for each in record.decisions if each.view] == [
        each.round_index for each in record.decisions if each.view
    ]


def test_a_view_remembers_only_its_own_players_rounds():
    round = Round.shuffled(THREE, 0)
    with pytest.raises(LoveLetterError, match="same game, players and viewer"):
        round.view(0).after([round.view(1)])


def test_the_score_decides_only_where_it_is_given():
    knock_out = "Guard on Bo naming Princess"
    view = view_of(MATCH_POINT)
    verdict = judge(view, parse_move(knock_out, view))
    assert (verdict.played.match_win, verdict.grade) == (0, Grade.BLUNDER)
    assert verdict.recommended.match_win > 0.15
    assert "The match decides it: with Cy on 4 of 5 tokens" in verdict.explanation.text
    assert knock_out in explain(view, advise(view)).text
    view = view_of(MATCH_POINT.replace("tokens: Ann 3, Bo 0, Cy 4", ""))
    assert judge(view, parse_move(knock_out, view)).loss_pp == 0


def test_at_match_point_for_both_the_chance_of_the_match_is_that_of_the_round():
    for each in advise(view_of("tokens: Ann 6, Bo 6\n" + MID_ROUND)).moves:
        assert each.match_win == pytest.approx(each.win)
    for each in advise(view_of(MID_ROUND)).moves:
        assert 0.35 < each.match_win < 0.65


def test_an_advised_move_survives_a_pickle():
    advised = advise(view_of(MID_ROUND)).recommended
    assert pickle.loads(pickle.dumps(advised)).match_win == advised.match_win


def test_only_an_answer_that_a_deadline_has_cut_short_says_so():
    whole, rushed = advise(FOUR, seed=1), advise(FOUR, seed=1, seconds=0)
    assert advise(FOUR, seed=1, seconds=600) == whole
    assert (whole.cut_short, rushed.cut_short) == (False, True)
    assert any("deadline" in note for note in rushed.notes)


def test_a_round_that_chance_cannot_find_still_gets_an_answer(monkeypatch):
    view = view_of((CASES / "two-baron-ties.txt").read_text())
    usual = advise(view)
    monkeypatch.setattr(inference, "_FIRST_TRIES", 1)
    monkeypatch.setattr(inference, "_TRIES_EACH", 0)
    monkeypatch.setattr(inference.Inference, "every_deal", lambda *_: None)
    for name, belief in advise(view).beliefs.items():
        assert belief == pytest.approx(usual.beliefs[name], abs=0.2)


def test_a_hint_and_the_verdict_on_it_agree_and_nothing_worse_is_called_better():
    rng = random.Random(0)
    for round in islice(decisions(Game(players=3), 9, built_in.counting), 10):
        view = round.view(round.to_move)
        advice, move = advise(view, seed=0), rng.choice(view.legal_moves)
        verdict = judge(view, move)
        assert mix_of(verdict.advice) == mix_of(advice)
        if verdict.grade.is_error:
            assert move not in mix_of(advice)
            assert verdict.recommended.win > verdict.played.win


def test_a_match_assumes_its_own_bot_and_the_advisor_is_the_default_without_a_certificate():
    assert BotMatch.start(CLASSIC, seed=1).rivals == "table"
    for bot, model in [(None, "people"), ("table", "solver"), ("counting", "counting")]:
        starts = (BotMatch.start(THREE, rivals=bot, seed=seed) for seed in range(20))
        match = next(match for match in starts if not match.view.turns)
        assert (match.rivals, match.hint().rivals) == (bot or "advisor", model)
    assert match.assuming("uniform").hint().rivals == "uniform"
    played = match.play(match.view.legal_moves[0])
    assert played.review().rivals == ("counting",)


def test_the_commands_take_the_options_and_say_whom_they_assume(cli):
    path = CASES / "do-not-hand-over-the-match.txt"
    found = json.loads(cli("advise", path, "--rivals", "counting", "--no-search", "--json").out)
    assert (found["rivals"], found["searched"], found["certified"]) == ("counting", False, False)
    assert all("match_win" in each for each in found["moves"])
    text = cli("advise", path).out
    assert "taken to be ordinary people" in text
    assert "Match" in text
    assert "taken to be random players" in cli("review", path, "--rivals", "uniform").out


def test_the_advisor_plays_in_the_arena_and_a_match_shows_a_bot_its_earlier_rounds(cli):
    run = cli("arena", "advisor", "uniform", "uniform", "--rounds", 6, "--workers", 1, "--json")
    assert json.loads(run.out)["seats"][0]["policy"] == "advisor"

    class Watcher:
        def choose(self, view):
            assert len(view.earlier) == min(12, sum(view.tokens))
            remembered.append(len(view.earlier))
            return view.legal_moves[0]

    remembered = []
    arena.play(
        Game(deck=(1,) * 8, face_up=0), [Watcher(), built_in.uniform], 2, matches=True, seed=0
    )
    assert max(remembered) >= 6
