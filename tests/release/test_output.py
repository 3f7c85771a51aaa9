"""How the command prints names, and what it does when the system refuses its output or paths."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from loveletter._text import printable, quoted

NAMES = ["می\u200cشی", "Zoë👩\u200d🚀"]
RECORD = "players: Зоя, Bo\nface up: none\nЗоя holds King".encode()  # noqa: RUF001


def loveletter(*arguments, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [Path(sys.executable).with_name("loveletter"), *arguments],
        input=RECORD,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | environment,
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
@pytest.mark.parametrize("options", [(), ("--json",)])
def test_a_full_disk_under_the_output_is_one_message(options):
    with Path("/dev/full").open("wb") as full:
        run = loveletter("replay", "-", *options, stdout=full)
    assert (run.returncode, run.stderr) == (2, b"error: output: No space left on device\n")


def test_a_name_that_the_output_cannot_encode_is_spelled_out():
    run = loveletter("replay", "-", PYTHONIOENCODING="cp1252")
    assert rb"To move: \u0417\u043e\u044f" in run.stdout


def test_a_path_that_the_system_refuses_is_one_message():
    run = loveletter("tables", "list", "--tables", "x" * 300)
    assert run.returncode == 2
    assert run.stderr.startswith(b"error: ")
    assert run.stderr.count(b"\n") == 1


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("command", "ending"),
    [
        (["replay"], "{} plays Priest on Bo\nBo shows King"),
        (["review"], "{} plays Priest on Bo\nBo shows King"),
        (["replay"], "{} plays King on Bo"),
        (["replay"], "{0} plays Priest on {0}x{0}"),
    ],
)
def test_joiners_are_never_spelled_out(cli, tmp_path, name, command, ending):
    opening = (
        "players: {0}, Bo\nface up: Guard, Priest, Handmaid\n{0} holds Priest\n{0} draws Guard\n"
    )
    (tmp_path / "game.txt").write_text(opening.format(name) + ending.format(name))
    run = cli(*command, tmp_path / "game.txt")
    assert name in run.out + run.err
    assert "\\u200" not in run.out + run.err


def test_other_unseen_characters_are_spelled_out():
    assert printable("a\x1b\u202e\u200b") == r"a\x1b\u202e\u200b"
    assert quoted("\\u200d\n\u200d") == r"'\\u200d\n" + "\u200d'"
