"""A program that was written against the release keeps working. See pin.py for the data."""

from dataclasses import make_dataclass
from enum import StrEnum

import pytest

from tests.release import names, outputs, playthroughs
from tests.release.pin import pinned


@pytest.mark.parametrize("surface", [names.library, names.commands])
def test_no_name_argument_or_option_is_lost_or_moved(surface):
    released, now = pinned(surface.__name__), surface()
    broken = [text for at in released for text in names.breaks(released[at], now.get(at), at)]
    assert broken == []


@pytest.mark.parametrize(("run", "keys"), pinned("json-keys").items(), ids=pinned("json-keys"))
def test_json_keeps_its_keys_and_their_types(run, keys, cli, small_tables, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOVELETTER_HOME", str(tmp_path))
    outputs.prepare(tmp_path)
    now = outputs.keys_of(run, small_tables, lambda *arguments: cli(*arguments).out)
    assert [key for key in keys if key not in now] == []


def test_legal_moves_keep_their_order():
    assert playthroughs.legal_moves() == pinned("legal-moves")


@pytest.mark.parametrize("game", pinned("openspiel"))
def test_openspiel_keeps_its_actions_strings_and_tensors(game):
    released = pinned("openspiel")[game]
    steps = [each["steps"] for each in released["playthroughs"]]
    histories = [[int(step.split()[0]) for step in each] for each in steps]
    assert playthroughs.describe(game, histories) == released


def call(view, seed=None, *, seconds=1): ...


def result(*fields, **members):
    return make_dataclass("Result", fields, namespace=members)


@pytest.mark.parametrize(
    ("old", "new", "is_broken"),
    [
        (call, lambda view, seed=None, more=0, *, rivals=None, seconds=1: 0, False),
        (call, lambda view, seed=None, seconds=1: 0, False),
        (call, lambda view, seed=None: 0, True),
        (call, lambda state, seed=None, *, seconds=1: 0, True),
        (call, lambda view, more=0, seed=None, *, seconds=1: 0, True),
        (call, lambda view, *, seed=None, seconds=1: 0, True),
        (call, lambda view, seed=None, *, seconds=2: 0, True),
        (call, lambda view, seed=None, *, seconds=1, rivals: 0, True),
        (result("a", "b"), result("a", "b", ("c", int, 0), text=call), False),
        (result("a", "b"), result("a", "b", "c"), True),
        (result("a", "b"), result("b", "a"), True),
        (result("a", "b"), result("a", "c", "b"), True),
        (result("a", text=call), result("a"), True),
        (result("a", text=call), result("a", text=property(call)), True),
        (StrEnum("Grade", "A C"), StrEnum("Grade", "A B C"), False),
        (StrEnum("Grade", "A C"), StrEnum("Grade", "C A"), True),
    ],
)
def test_additions_pass_and_other_changes_do_not(old, new, is_broken):
    before, after = (names.describe(it, ["text"], is_made=True) for it in (old, new))
    assert any(names.breaks(before, after, "it")) == is_broken
