import shutil

import pytest

from loveletter.coach.advice.advising import advise
from loveletter.coach.advice.themes import Theme, themes_of
from loveletter.coach.advice.verdicts import Grade, judge
from loveletter.coach.drills import GAPS, DrillProgress, pose
from loveletter.coach.profiles.folders import find_profile
from loveletter.engines.analysis import REASONABLE
from loveletter.errors import LoveLetterError
from loveletter.records import parse_move
from loveletter.rules import Card, Game, Play
from tests.coach.games import CLASSIC, HEADER, SAMPLES, SEEN_KING, SET_UP, view_of

VIEW = view_of(SEEN_KING)


def answered(move):
    return judge(VIEW, parse_move(move, VIEW))


@pytest.mark.parametrize("theme", [t for t in Theme if t.card in (None, *CLASSIC.cards)])
def test_a_drill_fits_its_theme_and_can_be_got_wrong(theme):
    view = pose(CLASSIC, theme, face_up=SET_UP, seed=0)
    grades = {judge(view, move).grade for move in view.legal_moves if move != Play(Card.PRINCESS)}
    assert theme in themes_of(view)
    assert Grade.BEST in grades
    assert grades & {Grade.MISTAKE, Grade.BLUNDER}


def test_a_seed_gives_the_same_drill():
    first, again, other = (pose(CLASSIC, face_up=SET_UP, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_theme_that_the_game_lacks_is_refused():
    with pytest.raises(LoveLetterError, match="this game has no Spy"):
        pose(CLASSIC, Theme.SPY)


def test_a_missed_drill_returns_at_growing_gaps_until_it_is_learnt():
    filler = judge(view_of(HEADER + "Ann holds King\nAnn draws Countess"), Play(Card.COUNTESS))
    progress = DrillProgress().after(answered("Baron"))
    for gap in GAPS:
        for _ in range(gap):
            assert not progress.due
            progress = progress.after(filler)
        find_profile().change_drills(lambda _, new=progress: new)
        progress = find_profile().drills()
        assert progress.due == (VIEW,)
        progress = progress.after(answered("Guard naming King"))
    assert not progress.missed
    assert progress.tallies[Theme.INFORMED] == (4, 1, pytest.approx(100, abs=0.01))


def test_progress_saved_in_version_1_still_loads(home):
    home.mkdir()
    shutil.copy(SAMPLES / "drills-1.json", home / "drills.json")
    progress = find_profile().drills()
    assert progress.total == progress.tallies[Theme.BARON] == (1, 1, 100.0)
    assert progress.missed == ((VIEW, 4, 0, None),)


@pytest.mark.parametrize("content", ["", "[]", '{"format": "loveletter drill progress"}'])
def test_damaged_progress_is_refused_and_not_overwritten(home, content):
    home.mkdir()
    (home / "drills.json").write_text(content)
    with pytest.raises(LoveLetterError, match="damaged"):
        find_profile().change_drills(lambda old: old)


@pytest.mark.parametrize("game", [CLASSIC, Game(players=3)], ids=["exact", "sampled"])
def test_a_drills_answer_is_sound_against_every_reasonable_model_of_the_rivals(game):
    view = pose(game, face_up=SET_UP if game == CLASSIC else (), seed=3)
    answer = advise(view).moves[0].move
    assert all(judge(view, answer, rivals=rivals).is_sound for rivals in REASONABLE)
