"""Profiles: their folders, their exported files, and updates from several processes."""

import copy
import gzip
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from loveletter import _files, judge
from loveletter.coach.drills.progress import Progress
from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.play.saved import MovedOnError, SavedMatches
from loveletter.coach.profiles import archive, folders
from loveletter.coach.profiles.games import saved_games
from loveletter.errors import LoveLetterError
from loveletter.rules import Game
from tests.coach.games import SEEN_KING, THROWN_AWAY, view_of

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def released(home):
    """A data folder as it was before there were profiles."""
    (home / "games").mkdir(parents=True)
    shutil.copy(SAMPLES / "drills-1.json", home / "drills.json")
    for suffix in ("json", "txt"):
        shutil.copy(SAMPLES / f"match-1.{suffix}", home / f"games/duel.{suffix}")
    (home / "games/monday.txt").write_text(THROWN_AWAY)
    return folders.find_profile()


def contents(profile):
    games = {game.name: (game.record.view(), game.bot) for game in saved_games(profile)}
    return games, Progress.load(profile.drills_path)


def names():
    return [profile.name for profile in folders.all_profiles()]


def test_what_was_stored_before_profiles_is_the_first_and_stays_where_it_was(released, home):
    before = contents(released)
    assert (before[0].keys(), before[1].total.answered) == ({"duel", "monday"}, 1)
    assert folders.newcomers_profile() == released
    assert contents(folders.newcomers_profile()) == ({}, Progress())
    assert contents(folders.rename_profile("player 1", "Zoë")) == before
    assert folders.find_profile("ZOE\u0308").games.folder == home / "games"


def test_the_register_of_version_1_still_opens(home):
    home.mkdir()
    shutil.copy(SAMPLES / "profiles-1.json", home / "profiles.json")
    assert names() == ["Zoë", "Bo"]
    assert folders.newcomers_profile().name == "Player 1"


@pytest.mark.parametrize("name", ["../x", "CON", "a/b\\c", "<b>.", "محمد"])
def test_no_name_becomes_a_path(name, home):
    assert folders.create_profile(name).folder.parent == home / "profiles"
    with pytest.raises(LoveLetterError, match="already a profile"):
        folders.create_profile(f" {name.upper()} ")


@pytest.mark.parametrize("name", ["", " ", "x" * 41, "a\nb", "\x1b[31m"])
def test_a_bad_name_is_refused(name):
    with pytest.raises(LoveLetterError, match="name"):
        folders.create_profile(name)


def test_deleting_a_profile_removes_all_that_it_owns_and_nothing_else(released, home):
    content, _ = archive.exported(released, with_hidden_cards=True)
    kept, gone = archive.imported(content, "Kept"), archive.imported(content, "Gone")
    before = contents(kept)
    folders.delete_profile("gone")
    folders.delete_profile(released.name)
    assert not gone.folder.exists()
    assert names() == ["Player 1", "Kept"]
    assert (contents(folders.find_profile()), contents(kept)) == (({}, Progress()), before)


def test_at_the_limit_only_a_visitor_who_kept_nothing_makes_way(monkeypatch):
    monkeypatch.setattr(folders, "MAX_PROFILES", 3)
    _, player, _ = (folders.newcomers_profile() for _ in range(3))
    player.games.save_record("monday", THROWN_AWAY, after="")
    folders.create_profile("Bo")
    assert names() == ["Player 1", "Player 2", "Bo"]
    with pytest.raises(folders.FullError, match="at most 3 profiles"):
        folders.create_profile("Cy")


def test_a_profile_travels_whole_by_the_commands(cli, released, tmp_path):
    os.utime(released.games.record_path("monday"), (1e9, 1e9))
    cli("profile", "export", released.name, file := tmp_path / "me.json.gz")
    assert "already a profile called Player 1" in cli("profile", "import", file).err
    assert cli("profile", "import", file, "--as", "Ann").out == "Imported Ann, with 2 games.\n"
    ann = folders.find_profile("Ann")
    assert contents(ann) == contents(released)
    assert ann.games.load("duel") == released.games.load("duel")
    assert [*saved_games(ann)][-1].saved_at == 1e9
    assert json.loads(cli("drill", "--json", "--profile", "ann").out)["total"]["answered"] == 1
    assert "with 2 games: add --yes" in cli("profile", "delete", "Ann").err
    cli("profile", "delete", "Ann", "--yes")
    assert [each["name"] for each in json.loads(cli("profile", "list", "--json").out)] == names()
    assert "no profile called 'Ann'" in cli("play", "--profile", "Ann").err


def test_an_export_for_a_browser_has_no_seed_of_an_unfinished_match(released):
    content, _ = archive.exported(released, with_hidden_cards=False)
    assert not released.games.load("duel").is_over
    assert b"seed" not in gzip.decompress(content)
    games = {game.name: game for game in saved_games(archive.imported(content, "Ann"))}
    assert games["duel"].record.view() == released.games.load("duel").view
    assert (games["duel"].is_with_people, games["monday"].is_with_people) == (False, True)


def test_an_export_of_version_1_still_opens(released):
    assert contents(archive.imported((SAMPLES / "profile-1.json").read_bytes())) == contents(
        released
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "not an exported profile"),
        (lambda: b"[" * 100_000, "not an exported profile"),
        (lambda: (SAMPLES / "drills-1.json").read_bytes(), "not an exported profile"),
        (lambda: b'{"format": "loveletter profile", "version": 2}', "newer version"),
        (lambda: gzip.compress(b" " * (archive.MAX_ARCHIVE_BYTES + 1), 1), "at most 16 MiB"),
        (lambda: _sample(games=[{}] * 2001), "2,000 games"),
        (lambda: _sample(games=[{"name": "../x", "saved_at": 0, "record": SEEN_KING}]), "game 1"),
        (lambda: _sample(games=[{"name": "a", "saved_at": 0, "record": SEEN_KING}] * 2), "game 2"),
    ],
)
def test_a_bad_export_is_told_its_cause_and_leaves_nothing(content, cause, home):
    with pytest.raises(LoveLetterError, match=cause):
        archive.imported(content())
    assert (names(), [*home.glob("profiles/*")]) == (["Player 1"], [])


def test_a_mangled_export_is_imported_whole_or_refused(home):
    rng, sample, outcomes = random.Random(0), json.loads(_sample()), set()
    packed = gzip.compress(_sample(), mtime=0)
    for trial in range(int(os.environ.get("FUZZ", 150))):
        content = json.dumps(_mangled(sample, rng)).encode()
        if trial % 5 == 0:
            place = rng.randrange(len(packed))
            content = packed[:place] + rng.choice([b"", rng.randbytes(1) + packed[place + 1 :]])
        try:
            profile = archive.imported(content)
        except LoveLetterError:
            outcomes.add("refused")
        else:
            outcomes.add("imported")
            assert archive.exported(profile, with_hidden_cards=True)[1] == []
            folders.delete_profile(profile.name)
        assert (names(), [*home.glob("profiles/*")]) == (["Player 1"], [])
    assert outcomes == {"refused", "imported"}


def _sample(**changes):
    return json.dumps(json.loads((SAMPLES / "profile-1.json").read_bytes()) | changes).encode()


def _mangled(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        value = copy.copy(value)
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rng.random() < 0.15:
            del value[key]
        else:
            value[key] = _mangled(value[key], rng)
        return value
    if isinstance(value, str) and "\n" in value and rng.random() < 0.7:
        return value[: rng.randrange(len(value))]
    odd = [
        0,
        1,
        99,
        -1,
        2**127,
        1e308,
        float("nan"),
        True,
        None,
        "",
        "NUL",
        "#\ud800",
        [],
        [[]],
        {},
    ]
    return rng.choice(odd)


def test_two_processes_lose_no_answer(home):
    script = """if True:
        import sys
        from dataclasses import replace
        from loveletter.coach.drills.progress import Progress
        from loveletter.coach.storage import home
        print(flush=True)
        sys.stdin.read()
        for _ in range(40):
            Progress.update(
                home() / "drills.json",
                lambda old: replace(old, total=old.total._replace(answered=old.total.answered + 1)),
            )"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as other:
        one.stdout.readline(), other.stdout.readline()
        one.stdin.close(), other.stdin.close()
    assert Progress.load().total.answered == 80


def test_an_answer_that_is_sent_again_counts_once():
    view = view_of(SEEN_KING)
    verdict = judge(view, view.legal_moves[0])
    Progress().after(verdict, "a").after(verdict, "b").save()
    assert Progress.load().after(verdict, "a").total.answered == 2


def test_a_game_is_saved_only_over_the_state_that_it_went_on_from():
    games, match = SavedMatches(), BotMatch.start(Game(players=3), rivals="uniform", seed=1)
    first, second = (match.play(move) for move in match.view.legal_moves[:2])
    games.save("duel", match)
    games.save("duel", first, after=match)
    with pytest.raises(MovedOnError):
        games.save("duel", second, after=match)
    games.save_record("monday", THROWN_AWAY, after="")
    with pytest.raises(MovedOnError):
        games.save_record("monday", SEEN_KING + "Ann plays Guard", after=SEEN_KING)
    assert (games.load("duel"), games.read_record("monday").decode()) == (first, THROWN_AWAY)


@pytest.mark.parametrize("name", ["CON", "nul", "Com1", "LPT9", "aux", "prn"])
def test_a_device_of_windows_cannot_name_a_new_match(name):
    with pytest.raises(LoveLetterError, match="Windows keeps it"):
        SavedMatches().record_path(name)


@pytest.mark.skipif(os.name == "nt", reason="there could be no such file")
def test_a_match_that_already_has_such_a_name_still_opens(released):
    for path in released.games.folder.glob("duel.*"):
        path.rename(path.with_stem("con"))
    assert released.games.load("con").rivals


def test_a_file_that_windows_holds_open_is_waited_for(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 3, Path.replace

    def held_open(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", held_open)
    monkeypatch.setattr(_files, "_RETRIES", 3)
    _files.write_atomically(tmp_path / "duel.json", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]
