"""The data folder under kills, writers at once, and failing disks; and bytes as text."""

import io
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from loveletter._files import FileError
from loveletter.coach.profiles import folders
from loveletter.coach.profiles.games import SavedGames
from loveletter.coach.storage import changing
from loveletter.records import RecordError
from loveletter.records.lines import decoded
from tests.coach.games import SAMPLES, SEEN_KING


@pytest.mark.skipif(not hasattr(os, "fork"), reason="its writers are forked")
def test_writers_at_once_that_are_killed_at_random_leave_all_whole_and_lose_nothing():
    command = [sys.executable, "-m", "tests.coach.writer", os.environ.get("FUZZ", "0")]
    run = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert run.returncode == 0, run.stderr
    said = defaultdict(set)
    for kind, word in map(str.split, run.stdout.splitlines()):
        said[kind].add(word)
    assert said["killed"] == {"0", "1"}  # Both before a change was committed, and after.
    assert min(len(said[kind]) for kind in ("line", "answer", "deleted")) > 3
    assert said["line"] <= {*SavedGames().find("shared").text.split()}
    assert said["answer"] <= {*folders.find_profile().drills().receipts}
    assert not said["deleted"] & {each.id for each in folders.all_profiles()}


def test_a_file_that_cannot_be_put_in_place_blocks_no_later_change(home):
    (home / "games/a.txt/inside").mkdir(parents=True)
    with pytest.raises(FileError, match=r"a\.txt"), changing() as change:
        change.write(home / "games/a.txt", b"")
    SavedGames().save_record("b", SEEN_KING)
    assert SavedGames().find("b").text == SEEN_KING


class Trickle(io.RawIOBase):
    """A pipe whose writer sends a few bytes at a time."""

    def __init__(self, data, size):
        self._data, self._size = io.BytesIO(data), size

    def readable(self):
        return True

    def readinto(self, buffer):
        return self._data.readinto(memoryview(buffer)[: self._size])


@pytest.mark.parametrize("size", [3, 4096])
@pytest.mark.parametrize(("name", "notes"), [("windows-1252", 1), ("utf-16", 0)])
def test_a_pipe_is_read_as_a_file_is(cli, monkeypatch, name, notes, size):
    pipe = Trickle((SAMPLES / f"piped-{name}.typed").read_bytes(), size)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(pipe)))
    done = cli("advise")
    assert (done.code, done.err.count("read as Windows-1252")) == (0, notes)
    assert "> Zoë draws Guard\n" in done.err


def test_text_that_is_not_unicode_gets_a_note_and_what_fits_nothing_is_refused(cli):
    assert "read as Windows-1252" in cli("replay", SAMPLES / "windows-1251.txt", "--json").out
    with pytest.raises(RecordError, match="save it as UTF-8"):
        decoded("players: あ、い\n".encode("shift_jis"))


@pytest.mark.parametrize("name", ["Zoë", "Réé", "Jyrkiää", "★Bo★", "Аня", "محمد", "李明", "😀🎉"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_is_read_as_it_was_written(name, encoding):
    for text in (SEEN_KING.replace("Ann", name), f"players: {name}, Bo\n", f"me: {name}\n\n"):
        assert decoded(text.encode(encoding)) == (text, "")
