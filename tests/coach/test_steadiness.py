"""Equal positions get equal answers, a toss-up looks like one, and words and figures add up."""

import json
import random
import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from loveletter.bots import built_in
from loveletter.coach.advice.advising import CLOSE_PP, advise
from loveletter.coach.advice.explanations import explain
from loveletter.coach.advice.verdicts import judge
from loveletter.coach.wording import percent, spoken, whole
from loveletter.engines.sampled.analysing import counting_odds, searched_mix
from loveletter.engines.sampled.seating import Seating
from loveletter.engines.sampled.valuation import Estimate
from loveletter.errors import LoveLetterError
from loveletter.evaluation.rounds import self_play
from loveletter.rules import EDITIONS, Game, Round
from tests.coach.games import SAMPLES, SET_UP, view_of
from tests.rules.play import label

LISTING = (SAMPLES / "seat-listing.txt").read_text()
LATER = "players: Ann, Bo, Cy, Di\nAnn holds Guard\nDi plays Handmaid\nAnn draws Princess\n"
GAMES = [Game(edition, max(3, edition.usual_players)) for edition in EDITIONS.values()]
QUICK = 0.05


def choices(game, seed=0):
    """Of counting bots, in rounds at no score and near the goal by turns."""
    rng, face_up = random.Random(seed), SET_UP if game == Game() else ()
    while True:
        for tokens in (None, [game.goal - rng.choice((1, 2)) for _ in range(game.players)]):
            starter = rng.randrange(game.players)
            dealt = Round.shuffled(game, rng, starter=starter, tokens=tokens, face_up=face_up)
            *steps, _ = self_play(built_in.counting, dealt, rng)
            views = [step.view(step.to_move) for step in steps]
            yield from (view for view in views[seed % 2 :: 2] if len(view.legal_moves) > 1)


def figures(view, advice):
    return {spoken(view, m.move): (m.probability, m.value_pp, m.win) for m in advice.moves}


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_it_does_not_matter_who_is_listed_first(game):
    for view in islice(choices(game, 1), 6):
        other = Seating(1, game.players).view(view)
        assert other.names == view.names[1:] + view.names[:1]
        ours, theirs = (advise(each, seed=0, effort=QUICK) for each in (view, other))
        assert figures(view, ours) == figures(other, theirs)
        assert ours.beliefs == theirs.beliefs
        assert explain(view, ours).text == explain(other, theirs).text


@pytest.mark.parametrize("score", ["", "tokens: Bo 1\n"], ids=["from the book", "sampled"])
def test_a_record_gets_one_answer_whatever_its_names_and_the_order_of_its_cards(score):
    text = LISTING.replace("me: Ann\n", "me: Ann\n" + score)
    other = text.replace("\nplayers: Ann, Bo, Cy, Di", "\nplayers: Zoe, Ann, Bo, Cy")
    other = other.replace("holds Handmaid", "holds Prince").replace("ws Prince", "ws Handmaid")
    ours, theirs = (advise(view_of(each), effort=QUICK).moves for each in (text, other))
    assert [(m.text.replace("Di", "Zoe"), m.probability, m.value_pp) for m in ours] == [
        (m.text, m.probability, m.value_pp) for m in theirs
    ]


def test_beliefs_before_anyone_has_moved_are_exact():
    view = view_of(LISTING.replace("me: Ann\n", "me: Ann\ntokens: Bo 1\n"))
    unseen = {card: count / 19 for card, count in zip(view.game.cards, view.unseen, strict=True)}
    for belief in advise(view, effort=QUICK).beliefs.values():
        assert belief == pytest.approx(unseen, abs=1e-9)


def test_a_house_rule_for_ties_does_not_flatter_a_bad_move():
    advice = advise(view_of((SAMPLES / "ties-against-the-solver.txt").read_text()), rivals="solver")
    (king,) = (each for each in advice.moves if each.text == "King on Bo")
    assert king.win < 0.4
    assert not king.probability


def test_a_toss_up_is_called_one_and_told_by_kinds_of_move():
    view = view_of(LATER)
    advice = advise(view, seed=0)
    explanation = explain(view, advice)
    assert advice.toss_up
    assert advice.moves[0].probability < 0.7
    assert "toss-up" in explanation.text.split(". ")[0]
    kinds = [kind.text for kind in explanation.kinds if len(kind.moves) > 1]
    assert any(kind.startswith("a Guard on Cy, naming ") for kind in kinds)
    assert all(kind in explanation.text for kind in kinds)


@pytest.mark.parametrize(("error", "is_mixed_in"), [(0.03, False), (0.05, True)])
def test_the_tables_move_stays_in_the_mix_only_while_it_is_within_the_noise(error, is_mixed_in):
    view = view_of("players: Ann, Bo, Cy\nAnn holds Handmaid\nAnn draws Countess\n")
    favourite, other = view.legal_moves
    errors = np.array([error, error])
    found = Estimate(np.tile([0.3, 0.365], (6, 1)), errors, errors * [1, 0])
    mix = searched_mix(view, {favourite: 1.0}, found, counting_odds(view))
    assert mix.keys() == ({favourite, other} if is_mixed_in else {other})


def test_a_rare_move_of_the_mix_is_not_said_to_be_preferred():
    view = view_of("players: Ann, Bo, Cy\nAnn holds Handmaid\nAnn draws Countess\n")
    advice = advise(view)
    usual = replace(advice.moves[0], probability=0.9, value_pp=40, loss_pp=0)
    rare = replace(advice.moves[1], probability=0.1, value_pp=37, loss_pp=2.7, loss_error_pp=2)
    text = explain(view, replace(advice, recommended=rare, moves=(usual, rare))).text
    assert text.startswith(
        f"These figures favour {usual.text}, but the advice mixes in {rare.text} 10% of the time."
    )


def test_a_poor_move_that_is_the_only_way_to_stay_in_is_said_to_be():
    view = view_of("players: Ann, Bo, Cy\nAnn holds Princess\nAnn draws Countess\n")
    assert explain(view, advise(view)).text.startswith("Any other move puts you out. Countess")


def test_effort_narrows_the_errors_and_gives_one_answer_on_any_number_of_cores(monkeypatch):
    view, steps = view_of(LATER), []
    longer = advise(view, seed=0, effort=2, progress=lambda done, total: steps.append(done / total))
    assert steps == sorted(steps)
    assert steps[0] < 0.5 < steps[-1] == 1
    quick = advise(view, effort=QUICK)
    assert longer.moves[0].standard_error_pp < quick.moves[0].standard_error_pp / 2
    monkeypatch.setattr("loveletter.engines.sampled.valuation.usable_cores", lambda: 1)
    assert advise(view, seed=0, effort=2) == longer


def test_progress_can_cancel():
    def cancel(done, total):
        assert done < total / 2
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        advise(view_of(LATER), effort=16, progress=cancel)


@pytest.mark.parametrize("effort", [0, -1, 101, float("nan"), "much"])
def test_an_effort_out_of_range_is_refused(effort):
    with pytest.raises(LoveLetterError, match="effort must be a positive number"):
        advise(view_of(LATER), effort=effort)


def test_the_command_takes_an_effort_and_names_what_it_ranks_by(cli, tmp_path):
    (path := tmp_path / "round.txt").write_text(LATER)
    advice = json.loads(cli("advise", path, "--effort", 1.5, "--json").out)
    assert (advice["effort"], advice["ranked_by"]) == (1.5, "round")
    assert "ranked by the chance of winning the round" in " ".join(cli("advise", path).out.split())


def check_the_table(view, advice):
    """Each value follows from the columns beside it, and each loss from the values."""
    players = view.game.players
    for move in advice.moves:
        assert move.loss_pp == pytest.approx(max(0, advice.value_pp - move.value_pp), abs=1e-3)
        if advice.ranked_by == "round":
            assert move.value_pp == pytest.approx(100 * move.win, abs=0.01)
        elif advice.ranked_by == "match":
            won, lost = (float(each) / 100 for each in re.findall(r"([\d.]+)%", advice.ranking))
            share = lost + (won - lost) * move.value_pp / 100
            assert share == pytest.approx(move.match_win, abs=0.004)
        elif view.game.ties == "discards" and move.card_tokens is not None:
            extra = move.card_tokens - (move.card_tokens + move.rivals_card_tokens) / players
            assert move.value_pp == pytest.approx(100 * (move.win + extra), abs=1)


def check_the_words(view, advice, explanation):
    text, best = explanation.text, advice.recommended
    other = next((each for each in explanation.moves if each != best), None)
    rows = {each.move: each for each in advice.moves}
    for move in explanation.moves:
        name = re.escape(spoken(view, move.move))
        chance, worth = re.search(
            rf"(?i)(?:^|[.;] ){name} \(wins (?:the match )?(\S+%)(?:, worth (\S+) pp)?\)", text
        ).groups()
        if advice.ranked_by == "match" and 0.001 < move.match_win < 0.1:
            assert chance == f"{move.match_win:.1%}"
        else:
            assert chance == percent(move.match_win if advice.ranked_by == "match" else move.win)
        assert worth == (None if advice.ranked_by == "round" else str(whole(move.value_pp)))
    for kind in explanation.kinds:
        assert all(rows[move].will_do for move in kind.moves)
    if "toss-up" in text:
        assert sum(len(kind.moves) for kind in explanation.kinds) > 1
    if "either will do" in text:
        assert abs(best.value_pp - other.value_pp) < CLOSE_PP
    if re.search("decides it|counts for more|is better left|the better rival", text):
        assert best.value_pp - other.value_pp >= CLOSE_PP
        assert not other.is_within_noise
    if "counts for more than the round" in text:
        assert best.win < other.win
    for claim in explanation.claims:
        check_the_claim(view, advice, claim, rows.get(claim.move, best), other)


def check_the_claim(view, advice, claim, move, other):
    numbers = [float(each) for each in re.findall(r"\d+\.\d+|\d+(?=%)", claim.text)]
    match claim.topic:
        case "danger" if claim.move is None:
            assert move.out_soon < other.out_soon
            assert numbers == pytest.approx([100 * move.out_soon, 100 * other.out_soon], abs=1)
        case "match":
            assert move.match_win > other.match_win
            assert numbers == pytest.approx(
                [100 * move.match_win, 100 * other.match_win], abs=0.051
            )
        case "tokens" if claim.move is None and numbers:
            is_own = "you can expect" in claim.text
            better, worse = (
                m.card_tokens if is_own else m.rivals_card_tokens for m in (move, other)
            )
            assert better > worse if is_own else better < worse
            assert numbers == pytest.approx([better, worse], abs=0.0051)
        case "knocked out":
            assert move.win <= 1 - claim.chance + 0.005
            assert move.out_soon is None or move.out_soon >= claim.chance - 0.005
        case "knock out" if len(advice.beliefs) == 1:
            assert move.win >= claim.chance - 0.005
        case "showdown" if claim.seat is not None and getattr(move.move, "card", "") == "Prince":
            assert claim.seat != move.move.target  # whose card is gone by then
        case "reading" if numbers:
            odds = (each[view.names[claim.seat]] for each in (advice.beliefs, advice.counting_odds))
            assert numbers == pytest.approx([100 * each[claim.card] for each in odds], abs=1)
            assert numbers[0] > numbers[1]


@pytest.mark.parametrize("game", [Game(), Game("2019", 2), *GAMES], ids=label)
def test_no_explanation_contradicts_its_table(game):
    rng, topics = random.Random(0), set()
    for view in islice(choices(game), 25):
        advice = advise(view, seed=0, effort=QUICK)
        check_the_table(view, advice)
        others = rng.sample(view.legal_moves, min(3, len(view.legal_moves)))
        for explanation in (explain(view, advice, move) for move in (None, *others)):
            check_the_words(view, advice, explanation)
            topics |= {claim.topic for claim in explanation.claims}
    assert topics >= {"knock out", "knocked out", "close", "at once", "reading"}


@pytest.mark.parametrize("game", GAMES[:2], ids=label)
def test_a_verdict_agrees_with_its_table_and_never_faults_a_hint(game):
    for view in islice(choices(game, 2), 8):
        hint = advise(view, seed=0, effort=QUICK).moves
        rarest = [each for each in hint if each.probability][-1]
        assert not judge(view, rarest.move, effort=QUICK).grade.is_error
        verdict = judge(view, hint[-1].move, effort=QUICK)
        check_the_words(view, verdict.advice, verdict.explanation)
