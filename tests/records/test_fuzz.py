"""Whatever the input, the reader gives a record that can be used, or a `RecordError`."""

import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loveletter._text import printable
from loveletter.records import Draft, RecordError, read_record, write_record
from loveletter.rules import Card, RoundLog, next_events, sample_rounds
from tests.records.test_snapshots import taken_up
from tests.rules.play import GAMES, random_rounds

RECORDS = [
    write_record(source)
    for game in GAMES
    for *_, round in random_rounds(game, 1)
    for source in (round, round.view(0))
]
SNAPSHOTS = [
    write_record(start.view(start.starter))
    for game in GAMES
    for rounds in random_rounds(game, 1)
    for round in rounds[1::4]
    if round.legal_moves and not round.choice
    for start in [taken_up(round, random.Random(0))]
]
STYLED = [
    path.read_text("utf-8").split("\n---\n")[0]
    for path in sorted((Path(__file__).parent / "games").glob("*.txt"))
]
RECORDS += SNAPSHOTS + STYLED * 2
WORDS = st.sampled_from(
    sorted({word for text in RECORDS for word in text.split()} | {*Card, "I", "?", "round", "²"})
)
LINES = st.one_of(
    st.sampled_from(sorted({line for text in RECORDS for line in text.splitlines()})),
    st.lists(WORDS, max_size=6).map(" ".join),
    st.text(max_size=20),
)


@st.composite
def damaged_records(draw):
    lines = draw(st.sampled_from(RECORDS)).splitlines()
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(lines)))
        words = "".join(lines[at : at + 1]).split(" ")
        words[draw(st.integers(0, len(words) - 1))] = draw(WORDS)
        edits = [[], [" ".join(words)], [draw(LINES), *lines[at : at + 1]]]
        lines[at : at + 1] = draw(st.sampled_from(edits))
    return "\n".join(lines[: draw(st.integers(0, len(lines) + 20))])


def view_in(record, seat):
    """A player has none only if the record lacks a card that they saw, or is another's snapshot."""
    try:
        return record.view(seat)
    except RecordError as error:
        refusal = error
    if record.rounds[-1].snapshot and record.me not in (None, seat):
        assert "seat alone" in refusal.cause
    else:
        assert refusal.cause.startswith("say what ")
        assert refusal.line
    return None


def check(source):
    try:
        record = read_record(source)
    except RecordError as error:
        assert printable(error.cause) == error.cause.replace("\n", "")  # noqa: PT017
        return
    for decision in record.decisions:
        if decision.view and decision.move not in decision.view.legal_moves:
            # Only a guess or a look that was forgotten, and then the writer is told.
            assert decision.line in [note.line for note in record.notes]
    log = record.rounds[-1]
    assert sum(log.tokens_after) >= sum(log.tokens) + len(log.winners)
    for seat in log.followed:
        if view := view_in(record, seat):
            assert min(view.unseen) >= 0
            assert RoundLog.of(view).view(seat).hand == view.hand
            if view.legal_moves:
                assert next(sample_rounds(view, 0)).legal_moves == view.legal_moves
                assert next_events(log, seat)


@settings(max_examples=200)
@given(damaged_records())
def test_a_damaged_record(text):
    check(text)


@given(st.binary(max_size=60) | st.lists(LINES, max_size=8).map("\n".join))
def test_arbitrary_input(source):
    check(source)


@settings(max_examples=40)
@given(st.sampled_from(RECORDS[: -2 * len(STYLED)]), st.data())
def test_a_draft_keeps_only_the_lines_that_it_accepts(text, data):
    draft, lines = Draft(), text.splitlines()[:20]
    first_event = lines.index("") + 1
    for number, line in enumerate(lines, 1):
        if number > first_event + 1 and data.draw(st.booleans()):
            wrong = data.draw(st.sampled_from(["Zed plays 1", "Ann holds a teapot", "Bo plays"]))
            with pytest.raises(RecordError) as refusal:
                draft.then(wrong)
            assert refusal.value.line == number
        draft = draft.then(line)
    assert draft.text.splitlines() == lines
    check(draft.text)
