"""Progress, drills from one's own games, rivals' tells, side lines and the story of a round."""

import io
import json
import os
import random
import re
import sys
from pathlib import Path

import pytest

from loveletter import advise, read_record
from loveletter.bots import built_in
from loveletter.bots.protocols import ask
from loveletter.coach.following.history import Following
from loveletter.coach.play.bot_match import SideLine
from loveletter.coach.play.ladder import ladder
from loveletter.coach.play.story import ending_of
from loveletter.coach.profiles import progress
from loveletter.coach.profiles.folders import find_profile
from loveletter.coach.profiles.games import AGAINST_BOTS, SavedGames
from loveletter.coach.profiles.progress import standing_of
from loveletter.coach.profiles.rivals import rivals_in, sightings_of, tells_among, trials_in
from loveletter.engines.solutions import Solutions, default_solutions
from loveletter.records import write_record
from loveletter.rules import EDITIONS, Card, Game, Play, Round
from tests.coach.games import HEADER, SEEN_KING, THROWN_AWAY, view_of

SAMPLES = Path(__file__).parent / "samples"
SOUND = SEEN_KING + "Ann plays Guard on Bo naming King\n"
THREE = Game(players=3)


def keep(**records):
    for name, text in records.items():
        SavedGames().save_record(name, text)


def type_in(monkeypatch, *lines):
    data = "".join(f"{line}\n" for line in lines).encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def played(game, seed, choose=lambda view, rng: rng.choice(view.legal_moves)):
    """A round at its end, and the views at which seat 0 decided."""
    rng, decisions = random.Random(seed), []
    round = Round.shuffled(game, rng, starter=seed % game.players)
    while (seat := round.to_move) is not None:
        decisions += [round.view(0)] * (seat == 0)
        round = round.apply(choose(round.view(seat), rng))
    return round, decisions


def test_progress_sets_the_mean_loss_beside_the_bots_and_names_the_leak(cli):
    keep(a=THROWN_AWAY, b=THROWN_AWAY, c=SOUND)
    found = json.loads(cli("progress", "--json").out)
    means = {player: mean["loss_pp"] for player, mean in found["total"]["means"].items()}
    first = json.loads(cli("review", "--json").out)["decisions"][0]["loss_pp"]
    assert (found["total"]["rounds"], found["total"]["decisions"]) == (3, 6)
    assert means["you"] == pytest.approx((200 + 3 * first) / 6, abs=0.01)
    assert found["total"]["means"]["you"]["standard_error_pp"] == pytest.approx(100 / 6, abs=0.01)
    assert max(means["solver"], means["counting"]) < 10 < means["uniform"]
    leak = "1. Baron when you know a rival's card: 2 errors in 2 plays, 200 pp in all"
    assert leak in cli("progress").out


def test_only_a_new_round_is_judged_and_a_damaged_review_is_made_again(monkeypatch):
    judged, judge = [], progress.judge
    monkeypatch.setattr(progress, "judge", lambda *a, **k: judged.append(a) or judge(*a, **k))
    profile, solutions = find_profile(), default_solutions()
    keep(a=SOUND, bad="milk\n")
    assert progress.reviews_of(profile, solutions, seconds=0).pending == 2
    assert [*progress.reviews_of(profile, solutions).faults] == ["bad"]
    longer = f"{SOUND}round\n{THROWN_AWAY.replace('players: Ann, Bo', '')}"
    SavedGames().save_record("a", longer, after=SOUND)
    whole = standing_of(progress.reviews_of(profile, solutions))
    assert (whole.total.rounds, len(judged)) == (2, 4)
    assert standing_of(progress.reviews_of(profile, solutions, seconds=0)) == whole
    path = profile.folder / "reviews/a.json"
    path.write_text(path.read_text().replace('"is_error": true', '"is_error": 7'))
    assert standing_of(progress.reviews_of(profile, solutions)) == whole
    assert len(judged) == 8


def test_a_kept_review_serves_only_the_tables_that_judged_it(small_tables):
    keep(a=THROWN_AWAY)
    assert progress.reviews_of(find_profile(), default_solutions()).rounds
    assert progress.reviews_of(find_profile(), Solutions(), seconds=0).pending == 0
    assert progress.reviews_of(find_profile(), Solutions(small_tables), seconds=0)[:2] == ([], 1)


def test_progress_in_a_read_only_folder_is_given_and_not_kept(cli, home, monkeypatch):
    keep(a=THROWN_AWAY)
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert json.loads(cli("progress", "--json").out)["total"]["decisions"] == 2
    assert not (home / "reviews").exists()


def test_a_rival_who_was_not_named_teaches_nothing():
    def clean(name):
        return Following.of(read_record(SOUND.replace("Ann", "Zoë").replace("Bo", name))).record

    keep(new=clean("Rival C"), released=clean("Ann"), named=clean("Di"), typed=clean("Rival"))
    SavedGames().save_record("ann", clean("Ann"), steps=b"since")
    found = rivals_in(sightings_of(find_profile(), default_solutions()))
    assert {rival.name: rival.rounds for rival in found} == {"Di": 1, "Ann": 1}


def test_own_mistakes_come_costliest_first_and_a_leak_keeps_to_its_own(cli, monkeypatch):
    princess = HEADER + "Ann holds Princess\nAnn draws Baron\nAnn plays Princess\n"
    keep(a=THROWN_AWAY, b=THROWN_AWAY, c=princess.replace("Baron", "King"))
    for arguments, move, hand in [
        (["--mine"], "guard king", "Guard (1) and Baron (3)"),
        (["--mine"], "king", "King (6) and Princess (8)"),
        (["--leak", 1], "guard king", "Guard (1) and Baron (3)"),
    ]:
        type_in(monkeypatch, move)
        assert f"You hold {hand}" in cli("drill", "--count", 1, *arguments).out
    assert "no leak number 2" in cli("drill", "--leak", 2).err


def test_a_review_is_stepped_through_with_a_side_line_and_a_drill(cli, monkeypatch, tmp_path):
    (record := tmp_path / "game.txt").write_text(THROWN_AWAY)
    type_in(monkeypatch, "9", "error", "try guard king", "whatif", "guard king", "drill", "back")
    done = cli("review", record, "--step")
    assert "numbered from 1 to 2" in done.err
    story = (
        r"Decision 2 of 2.*Baron on Bo: Blunder.*naming King: Best.*Side line.*Bo went out through "
        r"your Guard.*Back in the real game.*Decision 2 of 2.*next drill.*Decision 1 of 2"
    )
    assert re.search(story, done.out, re.DOTALL)
    type_in(monkeypatch, "quit")
    assert "Drill 1, which you missed before" in cli("drill", "--mine").out


def test_a_side_line_fits_what_was_seen_and_is_taken_up_again_from_its_steps():
    view = view_of("players: Ann, Bo, Cy\nAnn holds Handmaid\nAnn draws Guard\n")
    lines = [SideLine.open(view, seed) for seed in range(5)]
    assert all(line.view == view for line in lines)
    assert len({line._round.hands for line in lines}) > 1
    line = lines[0].play(Play(Card.HANDMAID), default_solutions())
    assert len(line.steps) > 1
    assert SideLine.open(view, 0, line.steps).view == line.view


def trials_of_seat_1(seeds, choose):
    rounds = (played(THREE, seed, choose) for seed in seeds)
    return [
        t for round, views in rounds for seat, t in trials_in(round.view(0), views) if seat == 1
    ]


def test_a_rival_who_plays_by_chance_has_no_tell_and_planted_habits_are_found():
    def by_chance(view, rng):
        card = rng.choice(sorted({move.card for move in view.legal_moves}))
        return rng.choice([m for m in view.legal_moves if m.card == card])

    def by_habit(view, rng):
        if view.seat != 1:
            return rng.choice([m for m in view.legal_moves if not m.guess] or view.legal_moves)
        return max(
            view.legal_moves,
            key=lambda m: (-view.game.value[m.card], m.target == 0, m.guess == Card.KING),
        )

    assert tells_among(trials_of_seat_1(range(200), by_chance)) == []
    habits = {tell.habit for tell in tells_among(trials_of_seat_1(range(200), by_habit))}
    planted = {
        "aims at you",
        "names the King in a guess",
        "keeps a higher card than the one played",
    }
    assert planted <= habits


def test_a_named_rivals_type_is_learnt_from_real_games_and_changes_the_beliefs(cli):
    def choose(view, rng):
        mix = ask(built_in.counting if view.seat == 1 else built_in.casual, view)
        return rng.choices(list(mix), list(mix.values()))[0]

    records = [write_record(played(THREE, seed, choose)[0].view(0)) for seed in range(40)]
    keep(**{f"g{n}": text for n, text in enumerate(records)})
    keep(bots=AGAINST_BOTS + records[0].replace("Bo", "Robot"))
    rivals = {each["name"]: each["types"] for each in json.loads(cli("rivals", "--json").out)}
    likeliest = {name: max(types, key=types.get) for name, types in rivals.items()}
    assert likeliest == {"Bo": "a card counter", "Cy": "a casual player"}
    view = view_of(
        "players: Bo, Ann, Cy\nAnn holds Guard\nBo plays Baron on Cy\nCy is out with Priest\n"
        "Ann draws Guard\n"
    )
    careless = {"BO": {"a careless player": 1.0}}
    known, other = (advise(view, reputations=each).beliefs["Bo"] for each in (rivals, careless))
    assert known[Card.HANDMAID] < other[Card.HANDMAID] - 0.03
    assert advise(view, reputations={"Di": rivals["Bo"]}).beliefs == advise(view).beliefs


@pytest.mark.parametrize(
    ("record", "story"),
    [
        (
            THROWN_AWAY,
            "You went out through your own Baron, which left only Bo. "
            "Bo got a token for the round.",
        ),
        (
            "deck: 0,0,0,3,0,1,0,0\nface up: none\nAnn holds Handmaid\nAnn draws Handmaid\n"
            "Ann plays Handmaid\nBo shows Handmaid",
            "The deck ran out, so the cards were compared: you had the Handmaid (4) and Bo had the "
            "Handmaid (4). That is a tie, so the discards were added up: 4 for you and 0 for Bo. "
            "You got a token for the round.",
        ),
        (
            "edition: 2019\ndeck: 1,1,0,0,1,0,0,1,0,0\nface up: none\nAnn holds Guard\n"
            "Ann draws Spy\nAnn plays Spy\nBo shows King",
            "The deck ran out, so the cards were compared: Bo had the King (7) and you had the "
            "Guard (1). Bo got a token for the round; you got a token as the only one left with a "
            "discarded Spy.",
        ),
    ],
    ids=["out", "discards", "spy"],
)
def test_the_story_says_why_a_round_ended_and_what_each_token_was_for(record, story):
    assert ending_of(read_record(record).view()) == story


@pytest.mark.parametrize("edition", EDITIONS)
def test_in_any_edition_the_story_has_a_cause_and_every_token(edition):
    for seed in range(40):
        round, decisions = played(Game(edition, 3), seed)
        story = ending_of(round.view(0))
        assert re.match(r"The deck ran out|A token won|.* went out through", story)
        assert story.count("got a token") + story.count(" and one ") == max(1, len(round.awards))
        trials = trials_in(round.view(0), decisions)
        assert all(-1e-9 < trial.chance < 1 + 1e-9 for _, trial in trials)


def test_the_bots_are_listed_with_their_measured_wins(cli):
    assert re.search(r"uniform +\d+\.\d ± 0\.\d", cli("play", "--bots", "--players", 4).out)
    assert "not measured" in cli("play", "--bots", "--goal", 2, "--ties", "nobody").out


def test_a_win_rate_is_not_given_for_other_tables_than_it_was_measured_with(tmp_path):
    assert [rung.win is None for rung in ladder(THREE, Solutions(tmp_path))] == [0, 0, 0, 1, 1]
