import json
import random
from itertools import pairwise

import pytest

from loveletter.bots import built_in
from loveletter.coach.advice.verdicts import Grade
from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.profiles.games import SavedGames
from loveletter.errors import LoveLetterError
from loveletter.records import read_record
from loveletter.rules import EDITIONS, Card, Game, Play
from tests.coach.games import CLASSIC, SAMPLES, SET_UP

GAMES = [Game(name, size) for name, edition in EDITIONS.items() for size in edition.tokens_to_win]


def sample(name, **changes):
    """A released match's file, loaded from the first profile."""
    saved, fields = SavedGames(), json.loads((SAMPLES / f"{name}.json").read_text())
    saved.folder.mkdir(parents=True)
    saved.path(name, ".json").write_text(json.dumps(fields | changes))
    return saved.load(name)


def played_out(match, seed=0):
    """The match at each of its stops, with the person playing at random."""
    rng = random.Random(seed)
    yield match
    while not match.is_over:
        view = match.view
        match = match.next_round() if view.is_over else match.play(rng.choice(view.legal_moves))
        yield match


@pytest.mark.parametrize("game", GAMES, ids=lambda game: f"{game.edition.name}-{game.players}")
def test_a_match_of_any_game_is_played_to_its_end_and_resumes_from_any_stop(game):
    saved, stops = SavedGames(), list(played_out(BotMatch.start(game, rivals="uniform", seed=1)))
    for before, match in pairwise((None, *stops[:8], stops[-1])):
        saved.save("match", match, after=before)
        assert saved.load("match") == match
        record = read_record(saved.path("match").read_bytes())
        assert record.view() == match.views[-1]
        assert all(log.followed == {0} for log in record.rounds)
    assert max(match.tokens) >= game.goal
    finalists = record.rounds[-1].match_winners
    assert set(match.winners) <= set(finalists) if match.is_play_off else match.winners == finalists
    with pytest.raises(LoveLetterError, match="the match is over"):
        match.next_round()


@pytest.mark.parametrize("is_in", [True, False], ids=["with the person", "among bots"])
def test_those_who_reach_premiums_goal_together_play_it_off(is_in):
    game, saved = Game("premium", 5, goal=1), SavedGames()
    matches = ([*played_out(BotMatch.start(game, rivals="uniform", seed=n))] for n in range(200))
    stops = next(m for m in matches if m[-1].is_play_off and is_in == (m[-1].tokens[0] > 0))
    tied, *later = (stop for stop in stops if any(stop.tokens) and stop.views[-1].is_over)
    finalists = [name for name, had in zip(tied.view.names, tied.tokens, strict=True) if had]
    assert (tied.is_play_off, tied.is_over) == (False, False)
    for before, stop in pairwise((None, *later)):
        saved.save("match", stop, after=before)
        assert saved.load("match") == stop
        assert stop.tokens == tied.tokens
        assert stop.view.names == (tuple(finalists) if is_in else tied.view.names)
    assert [tied.view.names[seat] for seat in stop.winners] == [finalists[stop._round.winners[0]]]
    assert saved.find("match").state == f"{finalists[stop._round.winners[0]]} won the match"


def test_a_bot_is_shown_only_its_own_view(monkeypatch):
    shown, choose = [], built_in.uniform.choose
    monkeypatch.setattr(built_in.uniform, "choose", lambda view: shown.append(view) or choose(view))
    list(played_out(BotMatch.start(Game(players=3), rivals="uniform", seed=0)))
    assert {view.seat for view in shown} == {1, 2}
    assert not any(turn.drew for view in shown for turn in view.turns if turn.seat != view.seat)


def test_the_tutor_objects_to_a_blunder_and_lets_the_hint_pass():
    starts = (
        BotMatch.start(CLASSIC, tutor=Grade.MISTAKE, face_up=SET_UP, seed=s) for s in range(99)
    )
    match = next(each for each in starts if Card.PRINCESS in each.view.hand and not each.view.turns)
    assert match.objection(Play(Card.PRINCESS)).grade is Grade.BLUNDER
    assert match.with_tutor(None).objection(Play(Card.PRINCESS)) is None
    assert match.hint() == match.hint()
    assert match.objection(match.hint().moves[0].move) is None
    assert match.review() is None
    assert match.play(Play(Card.PRINCESS)).review().mistakes[0].player == "You"


def test_a_rounds_review_gives_its_places_in_the_whole_record():
    stops = played_out(BotMatch.start(CLASSIC, face_up=SET_UP, seed=0))
    match = next(each for each in stops if len(each.views) > 2 and each.review())
    last = [d for d in match.review(whole_match=True).decisions if d.round == len(match.views)]
    assert list(match.review().decisions) == last
    assert match.record.splitlines()[last[0].line - 1].startswith("You play")


def test_a_person_who_has_a_bots_name_keeps_it():
    assert BotMatch.start(Game(players=3), name="ann", rivals="uniform").view.names[1:] == (
        "Bo",
        "Cy",
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rivals": "genius"}, "there is no bot 'genius'"),
        ({"name": "A, B"}, "cannot be written in a record"),
        ({"tutor": Grade.GOOD}, "the tutor stops at"),
        ({"face_up": [Card.KING] * 3}, "the deck does not have"),
        ({"face_up": [Card.SPY] * 3}, "Spy"),
        ({"seed": -1}, "a seed is"),
    ],
)
def test_a_match_that_cannot_be_is_refused(options, cause):
    with pytest.raises(LoveLetterError, match=cause):
        BotMatch.start(CLASSIC, **options)


def test_a_match_saved_in_version_1_still_resumes():
    match = sample("match-1")
    assert match.record == (SAMPLES / "match-1.txt").read_text()
    assert (match.rivals, match.tutor) == ("uniform", Grade.MISTAKE)


def test_a_kanai_match_from_before_cards_could_be_wasted_replays_to_the_same_position():
    match = sample("match-2-kanai")
    assert match.record == (SAMPLES / "match-2-kanai.txt").read_text()


def test_a_match_saved_in_version_2_keeps_its_house_rules_and_new_moves(home):
    match = sample("match-2")
    assert match.view.game.house_rules == {"ties": "nobody", "goal": 3}
    moves = [move for view in match.views for turn in view.turns for _, move in turn.moves]
    assert {"keep", "discard", "Cardinal on You and Bo"} <= {
        m.text(match.view.names) for m in moves
    }
    assert match.record == (SAMPLES / "match-2.txt").read_text()
    SavedGames().save("again", match)
    assert (home / "games/again.json").read_text() == (SAMPLES / "match-2.json").read_text()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer version"),
        ({"format": "other"}, "damaged"),
        ({"moves": [[99]]}, "damaged"),
        ({"moves": [[-1]]}, "damaged"),
        ({"moves": [[], []]}, "damaged"),
        ({"names": 3}, "damaged"),
        ({"ties": "mine"}, "damaged"),
        ({"goal": 2.5}, "damaged"),
        ({"seed": "zz"}, "damaged"),
    ],
)
def test_a_damaged_or_newer_save_is_refused(change, cause):
    with pytest.raises(LoveLetterError, match=cause):
        sample("match-1", **change)


def test_a_name_cannot_lead_out_of_the_folder():
    with pytest.raises(LoveLetterError, match="cannot name a match"):
        SavedGames().load("../match-1")
