"""Profiles: their folders, their exported files, and what release 0.1 left of both."""

import copy
import gzip
import json
import os
import random
import shutil
from pathlib import Path

import pytest

from loveletter import _files, judge
from loveletter._cancelling import cancelled_by
from loveletter.coach.drills import DrillProgress
from loveletter.coach.play import bot_match
from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.profiles import archive, folders, games
from loveletter.coach.profiles.games import DeletedError, MovedOnError, SavedGames
from loveletter.coach.profiles.progress import reviews_of, standing_of
from loveletter.coach.profiles.rivals import sightings_of
from loveletter.engines.solutions import default_solutions
from loveletter.errors import LoveLetterError
from loveletter.rules import Game
from tests.coach.games import SAMPLES, SEEN_KING, THROWN_AWAY, view_of

FOLLOWED = "1b28b4a6ec8b"


@pytest.fixture
def early(home):
    """A data folder as it was before there were profiles."""
    (home / "games").mkdir(parents=True)
    shutil.copy(SAMPLES / "drills-1.json", home / "drills.json")
    for suffix in ("json", "txt"):
        shutil.copy(SAMPLES / f"match-1.{suffix}", home / f"games/duel.{suffix}")
    (home / "games/monday.txt").write_text(THROWN_AWAY)
    return folders.find_profile()


@pytest.fixture
def released(home):
    """One that release 0.1 made, through its commands and two browsers."""
    shutil.copytree(SAMPLES / "folder-1", home)
    return folders.all_profiles()


def contents(profile):
    saved = SavedGames(profile).all()
    return {game.name: (game.record.view(), game.bot) for game in saved}, profile.drills()


def names():
    return [profile.name for profile in folders.all_profiles()]


def stored(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_what_was_stored_before_profiles_is_the_first_and_stays_where_it_was(early, home):
    before = contents(early)
    assert (before[0].keys(), before[1].total.answered) == ({"duel", "monday"}, 1)
    assert folders.create_profile("", may_be_first=True).folder == home
    assert contents(folders.create_profile("", may_be_first=True)) == ({}, DrillProgress())
    assert contents(folders.rename_profile(early, "Zoë")) == before
    assert folders.find_profile("ZOE\u0308").folder == home


def test_the_releases_folder_opens_whole_before_and_after_its_first_change(released, home):
    before = [*map(contents, released)]
    assert names() == ["Player 1", "Player 2", "Zoë"]
    assert [[*saved] for saved, _ in before] == [["duel"], [FOLLOWED], []]
    assert len(before[1][1].due) == 1
    folders.create_profile("Bo")
    assert not (home / "profiles.json").exists()
    assert folders.all_profiles()[:3] == released
    assert [*map(contents, released)] == before
    assert SavedGames().load("duel").tokens == (0, 1)


def test_the_releases_findings_are_shown_until_they_have_been_made_again(released):
    old = reviews_of(released[0], default_solutions(), seconds=0)
    assert (standing_of(old).total.decisions, old.pending) == (1, 1)
    assert len(sightings_of(released[1], default_solutions(), seconds=0).rounds) == 1
    new = reviews_of(released[0], default_solutions())
    assert (standing_of(new).total.decisions, new.pending) == (1, 0)


def test_profiles_are_found_from_their_folders_whatever_is_damaged(released, home):
    before = contents(released[1])
    (home / "profiles.json").write_text('{"format": "lovele')
    assert names() == ["Player 1", "Found 5c335d"]
    ann = folders.rename_profile(folders.find_profile("found 5c335d"), "Ann")
    folders.create_profile("Bo")
    (ann.folder / "profile.json").write_text("{")
    assert names() == ["Player 1", "Found 5c335d", "Bo"]
    assert contents(folders.all_profiles()[1]) == before


def test_a_match_that_the_release_left_without_its_record_is_whole(early, home, cli):
    (home / "games/duel.txt").unlink()
    assert cli("review", "--json").code == 0
    assert (home / "games/duel.txt").read_text() == (SAMPLES / "match-1.txt").read_text()


@pytest.mark.parametrize("name", ["../x", "CON", "a/b\\c", "<b>.", "محمد"])
def test_no_name_becomes_a_path(name, home):
    assert folders.create_profile(name).folder.parent == home / "profiles"
    with pytest.raises(LoveLetterError, match="already a profile"):
        folders.create_profile(f" {name.upper()} ")


@pytest.mark.parametrize("name", [" ", "x" * 41, "a\nb", "\x1b[31m"])
def test_a_bad_name_is_refused(name):
    with pytest.raises(LoveLetterError, match="name"):
        folders.create_profile(name)


def test_deleting_a_profile_removes_all_that_it_owns_and_nothing_else(early, home):
    content, _ = archive.exported(early)
    kept, gone = archive.imported(content, "Kept"), archive.imported(content, "Gone")
    before = contents(kept)
    (home / "games/duel.txt").rename(home / "games/.0123.partial")  # As a kill could leave it.
    for profile in (gone, early):
        folders.delete_profile(profile)
        with pytest.raises(folders.NoProfileError, match="has been deleted"):
            SavedGames(profile).save_record("late", THROWN_AWAY)
    assert names() == ["Player 1", "Kept"]
    assert (contents(folders.find_profile()), contents(kept)) == (({}, DrillProgress()), before)
    folders.delete_profile(kept)
    assert {path.name for path in home.rglob("*") if path.is_file()} <= {".lock", "profile.json"}


def test_a_deleted_game_leaves_no_trace_and_does_not_come_back(released, home):
    saved = SavedGames(released[1])
    text = saved.find(FOLLOWED).text
    assert b"Ann shows King" in released[1].drills_path.read_bytes()
    saved.delete(FOLLOWED)
    with pytest.raises(DeletedError):
        saved.save_record(FOLLOWED, text + "You play Baron\n", after=text)
    assert b"Ann" not in stored(released[1].folder)


def test_at_the_limit_only_a_visitor_who_kept_nothing_makes_way(monkeypatch):
    monkeypatch.setattr(folders, "MAX_PROFILES", 3)
    player, _ = (folders.create_profile("", with_key=True) for _ in range(2))
    SavedGames(player).save_record("monday", THROWN_AWAY)
    folders.create_profile("Bo")
    assert names() == ["Player 1", "Player 2", "Bo"]
    with pytest.raises(folders.FullError, match="at most 3 profiles"):
        folders.create_profile("Cy")


def test_a_profile_travels_whole_by_the_commands(cli, early, tmp_path):
    os.utime(SavedGames().path("monday"), (1e9, 1e9))
    cli("profile", "export", early.name, file := tmp_path / "me.json.gz")
    assert cli("profile", "import", file).out == "Imported Player 1 (2), with 2 games.\n"
    assert cli("profile", "import", file, "--as", "Ann").out == "Imported Ann, with 2 games.\n"
    assert "already a profile called ann" in cli("profile", "import", file, "--as", "ann").err
    ann = folders.find_profile("Ann")
    assert contents(ann) == contents(early)
    assert SavedGames(ann).load("duel") == SavedGames().load("duel")
    assert SavedGames(ann).all()[-1].saved_at == 1e9
    assert json.loads(cli("drill", "--json", "--profile", "ann").out)["total"]["answered"] == 1
    link = cli("profile", "link", "ann", "--address", "http://laptop.local:8051/").out
    assert link == f"http://laptop.local:8051/#profile?key={folders.find_profile('Ann').key}\n"
    assert "with 2 games: add --yes" in cli("profile", "delete", "Ann").err
    cli("profile", "delete", "Ann", "--yes")
    assert [each["name"] for each in json.loads(cli("profile", "list", "--json").out)] == names()
    assert "no profile called 'Ann'" in cli("play", "--profile", "Ann").err


def test_an_export_replaces_only_an_export(cli, early, tmp_path):
    (record := tmp_path / "record.txt").write_text(THROWN_AWAY)
    assert "is not an exported profile" in cli("profile", "export", early.name, record).err
    assert record.read_text() == THROWN_AWAY
    assert [cli("profile", "export", early.name, tmp_path / "me.gz").code for _ in "ab"] == [0, 0]


def test_the_releases_exports_open_and_the_first_profile_comes_back_as_the_first(cli):
    done = cli("profile", "import", SAMPLES / "web-export-1.json.gz")
    assert (done.out, names()) == ("Imported Player 1, with 1 game.\n", ["Player 1"])
    assert SavedGames().find("duel").record.rounds[-1].tokens == (0, 1)


def test_an_export_of_version_1_still_opens(early):
    assert contents(archive.imported((SAMPLES / "profile-1.json").read_bytes())) == contents(early)


def test_an_export_has_all_that_is_sound_and_lists_the_rest(early, home):
    record = SavedGames().find("duel").text
    for name in ("games/duel.json", "games/lost.json", "drills.json"):
        (home / name).write_text("{")
    content, left_out = archive.exported(early)
    assert sorted(left_out) == ["drills.json", "duel.json", "lost"]
    texts = {game.name: game.text for game in SavedGames(archive.imported(content)).all()}
    assert texts == {"duel": games.AGAINST_BOTS + record, "monday": THROWN_AWAY}


def test_a_profile_that_is_full_is_exported_and_imported(monkeypatch):
    monkeypatch.setattr(games, "MAX_PROFILE_BYTES", size := 600_000)
    monkeypatch.setattr(archive, "MAX_ARCHIVE_BYTES", archive.MAX_ARCHIVE_BYTES * size // 2**26)
    saved, text = SavedGames(), THROWN_AWAY.ljust(size // 3, "\n")
    for name in "abc":
        saved.save_record(name, text)
    with pytest.raises(folders.FullError, match="a profile keeps at most"):
        saved.save_record("d", THROWN_AWAY)
    copied = SavedGames(archive.imported(archive.exported(saved.profile)[0]))
    assert [game.text for game in copied.all()] == [text] * 3


def _game(name):
    return {"name": name, "saved_at": 0, "record": SEEN_KING}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "not an exported profile"),
        (lambda: b"[" * 100_000, "not an exported profile"),
        (lambda: (SAMPLES / "drills-1.json").read_bytes(), "not an exported profile"),
        (lambda: b'{"format": "loveletter profile", "version": 2}', "newer version"),
        (lambda: gzip.compress(b" " * 2**20, 1) * 133, "at most 132 MiB"),
        (lambda: _sample(games=[_game(str(n)) for n in range(2001)]), "2,000 games"),
        (lambda: _sample(games=[_game("a"), _game("../x")]), "cannot name"),
        (lambda: _sample(games=[_game("a")] * 2), "two of its games"),
        (lambda: (SAMPLES / "endless-match.json.gz").read_bytes(), "over 500 rounds"),
    ],
)
def test_a_bad_export_is_told_its_cause_and_leaves_nothing(content, cause, home):
    with pytest.raises(LoveLetterError, match=cause):
        archive.imported(content())
    assert (names(), [*home.glob("profiles/*")]) == (["Player 1"], [])


def test_an_import_plays_no_match_and_ends_when_its_caller_has_gone(monkeypatch):
    def gone():
        raise TimeoutError

    monkeypatch.setattr(BotMatch, "_dealt", None)
    with cancelled_by(gone), pytest.raises(TimeoutError):
        archive.imported(_sample())
    assert names() == ["Player 1"]
    assert len(SavedGames(archive.imported(_sample())).all()) == 2


def test_a_match_ends_at_the_limit_on_its_rounds(monkeypatch):
    monkeypatch.setattr(bot_match, "MAX_ROUNDS", 2)
    match = BotMatch.start(Game(players=3), rivals="uniform", seed=1)
    while len(match.views) < 2 or not match.view.is_over:
        match = match.next_round() if match.view.is_over else match.play(match.view.legal_moves[0])
    with pytest.raises(LoveLetterError, match="at most 2 rounds"):
        match.next_round()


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
            assert archive.exported(profile)[1] == []
            folders.delete_profile(profile)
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


def test_an_answer_that_is_sent_again_counts_once():
    view, profile = view_of(SEEN_KING), folders.find_profile()
    verdict = judge(view, view.legal_moves[0])
    profile.change_drills(lambda old: old.after(verdict, "a").after(verdict, "b"))
    assert profile.drills().after(verdict, "a").total.answered == 2


def test_a_game_is_saved_only_over_the_state_that_it_went_on_from():
    saved, match = SavedGames(), BotMatch.start(Game(players=3), rivals="uniform", seed=1)
    first, second = (match.play(move) for move in match.view.legal_moves[:2])
    saved.save("duel", match)
    saved.save("duel", first, after=match)
    saved.save_record("monday", THROWN_AWAY)
    for name, after in [("duel", match), ("duel", None), ("monday", None)]:
        with pytest.raises(MovedOnError):
            saved.save(name, second, after=after)
    with pytest.raises(MovedOnError):
        saved.save_record("monday", SEEN_KING + "Ann plays Guard", after=SEEN_KING)
    assert (saved.load("duel"), saved.find("monday").text) == (first, THROWN_AWAY)


@pytest.mark.parametrize("name", ["CON", "nul", "Com1", "LPT9", "aux", "prn"])
def test_a_device_of_windows_cannot_name_a_new_match(name):
    with pytest.raises(LoveLetterError, match="Windows keeps it"):
        SavedGames().save_record(name, THROWN_AWAY)


@pytest.mark.skipif(os.name == "nt", reason="there could be no such file")
def test_a_match_that_already_has_such_a_name_still_opens(early, home):
    for path in home.glob("games/duel.*"):
        path.rename(path.with_stem("con"))
    assert SavedGames().load("con").rivals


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
