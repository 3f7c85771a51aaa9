"""A name is printed one way, in results and in errors."""

import pytest

from loveletter._text import printable, quoted

NAMES = ["می\u200cشی", "Zoë👩\u200d🚀"]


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
