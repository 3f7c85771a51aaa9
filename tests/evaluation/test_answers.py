"""Whatever a program answers, it gives a sound mix or a clear error."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loveletter import Card, Position, read_record
from loveletter.bots.programs import MAX_ANSWER_BYTES, PositionProgram, Process, ViewProgram
from loveletter.bots.protocols import PolicyError
from tests.evaluation.test_programs import program

VIEW = read_record(
    "players: Ann, rival\nface up: Guard, Guard, King\nAnn holds Priest\nAnn draws Handmaid"
).view()
HAND = Card.PRIEST, Card.HANDMAID

texts = st.sampled_from(["Handmaid", "Priest on rival", "move", "moves", "King", "\ud800"])
shares = st.sampled_from([0, 1, 0.5, 0.5004, -0.0, 5e-324, 10**400, True, "1"]) | st.floats()
values = st.recursive(
    texts | shares | st.none() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
answers = st.one_of(
    st.builds(dict, move=texts | values),
    st.builds(dict, moves=st.dictionaries(texts, shares)),
    values,
)


@st.composite
def lines(draw):
    encoding = draw(st.sampled_from(["utf-8"] * 4 + ["utf-8-sig", "utf-16"]))
    line = json.dumps(draw(answers)).encode(encoding)
    if draw(st.booleans()):
        return line
    at = draw(st.integers(0, len(line)))
    noise = draw(st.binary(max_size=4) | st.sampled_from([b"[" * 60_000, b"9" * 60_000]))
    return line[:at] + noise + line[at + draw(st.integers(0, 3)) :]


class Answering:
    def __init__(self, line):
        self.line = line

    def answers(self, questions):
        return [self.line] * len(questions)

    def failure(self, what):
        return PolicyError(what)


@pytest.mark.parametrize(
    "ask",
    [
        lambda process: ViewProgram(process).choose(VIEW),
        lambda process: PositionProgram(process).choose_at(Position.of(VIEW), HAND),
    ],
    ids=["cmd", "position"],
)
@settings(max_examples=200)
@given(line=lines())
def test_any_answer_is_a_legal_mix_or_a_short_error(ask, line):
    try:
        mix = ask(Answering(line))
    except PolicyError as error:
        assert str(error).startswith("answered `")  # noqa: PT017
        assert len(str(error)) < 1000  # noqa: PT017
    else:
        assert set(mix) <= set(VIEW.legal_moves)
        assert min(mix.values()) > 0
        assert sum(mix.values()) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("excess", [0, 1])
def test_the_limit_on_a_line_holds_however_it_arrives(excess):
    line = "x" * (MAX_ANSWER_BYTES + excess)
    process = Process(program("cmd", line).partition(":")[2], 60, print)
    try:
        answers = process.answers([b'{"legal": ["Handmaid"]}\n'] * 3)
        if excess:
            with pytest.raises(PolicyError, match="over 65,536 bytes"):
                list(answers)
        else:
            assert list(answers)[-1] == line.encode()
    finally:
        process.close()
