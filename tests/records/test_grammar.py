"""The grammar's notation, and that the grammar has no dead parts."""

import re

import pytest

from loveletter.records import grammar
from loveletter.records.notation import Notation
from loveletter.records.words import Phrase


class Reader:
    def __init__(self, text):
        self.phrase, self.state, self.value = Phrase(text), (), None

    def put(self, field):
        self.state += ((field, self.value),)
        return True

    def has(self, field):
        return field in dict(self.state)

    def lost(self):
        return ValueError(self.phrase.word())


def read(rule, text):
    reader = Reader(text)
    rules = Notation(f"it = {rule}", {"DIGITS": {"one": 1, "two": 2}}, Reader).rules
    return bool(rules["it"](reader)), " ".join(reader.phrase.rest), reader.state


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ('"a, a b"', "a b c", (True, "c", ())),
        ('"a" | "a" "b"', "a b", (True, "b", ())),
        ('"a"* "a"', "a a", (False, "a a", ())),
        ('"a"+ "b"? # or "c"', "a a c", (True, "c", ())),
        ('"a"+', "b", (False, "b", ())),
        ('&(x:DIGITS) !"two"', "one", (True, "one", ())),
        ('x:DIGITS "b" | y:DIGITS $y !$x', "two c", (True, "c", (("y", 2),))),
        ('"a" it | "b"', "a a b", (True, "", ())),
    ],
)
def test_the_signs_mean_what_the_key_says(rule, text, expected):
    assert read(rule, text) == expected


def test_a_refusal_is_raised_where_the_reading_stopped():
    with pytest.raises(ValueError, match=r"^c$"):
        read('"a" ("b" | ^lost) | "a"', "a c")


def test_an_unknown_name_is_found_before_any_line_is_read():
    with pytest.raises(AttributeError, match="nothing"):
        Notation('it = "a" | nothing', {}, Reader)


def test_every_rule_and_every_method_of_the_reader_is_used():
    text = re.sub(r'#.*|"[^"]*"', "", grammar.GRAMMAR)
    used = set(re.findall(r"\b[a-z_]+\b(?! +=|:)", text))
    methods = {name for name in vars(grammar._Reader) if not name.startswith("_")}
    entries = {"line", "verdict", "move", "end_of_list"}
    assert {*grammar._RULES, *methods} - used == entries | {"read", "last", "start", "put", "has"}
