"""The notation in which `grammar.py` is written: a parsing expression grammar over words.

    a b       a, and then b                   "on, at"   the longest of these that comes next
    a | b     a, or if it does not fit, b     ON         the same, of a list in `vocabulary.py`
    a? a* a+  as in a regular expression      play       another rule, or a method of the reader
    &a !a     a comes next, or does not       ^no_verb   refuse the line, with that method's error

    <DRAWS>   start a clause with this verb   $other     the clause has that field
    card:a    put what `a` stands for in that field of the clause

What does not fit leaves the reader as it was, and what has fitted is never tried another way.
"""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeAlias

# It takes a reader, which has a `phrase`, an immutable `state`, the `value` of the last thing read,
# and the methods `start`, `put` and `has`. It gives whether it fits.
Rule: TypeAlias = Callable[[Any], object]

_TOKEN = re.compile(r'#.*|("[^"]*"|<\w+>|[$^]?\w+:?|\S)')


class Notation:
    """Turns a grammar's text into `rules`. A name that it lacks is an error at once."""

    def __init__(self, text: str, lists: Mapping[str, Collection[str]], reader: type) -> None:
        self.rules: dict[str, Rule] = {}
        self._lists, self._reader = lists, reader
        _, *parts = re.split(r"(?m)^(\w+) +=", text)
        self._texts = dict(zip(parts[::2], parts[1::2], strict=True))
        self._tokens: list[str] = []
        for name in self._texts:
            self._rule(name)

    def _rule(self, name: str) -> Rule:
        rules, outer = self.rules, self._tokens
        if name not in rules:
            rules[name] = lambda reader: rules[name](reader)  # for a rule that leads back to it
            self._tokens = [")", *filter(None, reversed(_TOKEN.findall(self._texts[name])))]
            rules[name], self._tokens = self._alternatives(), outer
        return rules[name]

    def _alternatives(self) -> Rule:
        """As far as the closing bracket."""
        ways: list[list[Rule]] = [[]]
        while (token := self._tokens.pop()) != ")":
            if token == "|":
                ways.append([])
            else:
                ways[-1].append(self._item(token))
        return _first_that_fits(ways)

    def _item(self, token: str) -> Rule:
        if token in ("&", "!") or token.endswith(":"):
            rule = self._item(self._tokens.pop())
            if token.endswith(":"):
                return lambda reader: rule(reader) and reader.put(token[:-1])
            return _looking_ahead(rule, token == "&")
        atom = self._atom(token)
        match self._tokens.pop() if self._tokens[-1] in "?*+" else "":
            case "?":
                return lambda reader: atom(reader) or True
            case "*":
                return _repeated(atom)
            case "+":
                return _first_that_fits([[atom, _repeated(atom)]])
        return atom

    def _atom(self, token: str) -> Rule:
        match token[0]:
            case "(":
                return self._alternatives()
            case '"':
                return _one_of(frozenset(token[1:-1].split(", ")))
            case "<":
                return lambda reader: reader.start(token[1:-1])
            case "$":
                return lambda reader: reader.has(token[1:])
            case "^":
                return _refusing(getattr(self._reader, token[1:]))
        if token.isupper():
            return _one_of(self._lists[token])
        if token in self._texts:
            return self._rule(token)
        method: Rule = getattr(self._reader, token)
        return method


def _first_that_fits(ways: list[list[Rule]]) -> Rule:
    # Most ways start with a list of words, so the next word rules them out.
    starts = [getattr(way[0], "first_words", None) for way in ways]
    by_word = {
        word: [way for way, its in zip(ways, starts, strict=True) if not its or word in its]
        for word in {""}.union(*filter(None, starts))
    }
    others = by_word[""]

    def fits(reader: Any) -> bool:
        phrase, state = reader.phrase, reader.state
        at = phrase.at
        for way in by_word.get(phrase.padded[at], others):
            for rule in way:
                if not rule(reader):
                    phrase.at, reader.state = at, state
                    break
            else:
                return True
        return False

    if not others:
        vars(fits)["first_words"] = by_word.keys() - {""}
    return fits


def _looking_ahead(rule: Rule, is_wanted: bool) -> Rule:
    def fits(reader: Any) -> bool:
        at, state, value = reader.phrase.at, reader.state, reader.value
        is_next = rule(reader)
        reader.phrase.at, reader.state, reader.value = at, state, value
        return is_wanted if is_next else not is_wanted

    return fits


def _repeated(rule: Rule) -> Rule:
    def fits(reader: Any) -> bool:
        while rule(reader):
            pass
        return True

    return fits


def _one_of(terms: Collection[str]) -> Rule:
    """If the list gives each term a meaning, the term stands for that."""
    first_words, has_meanings = {term.split()[0] for term in terms}, isinstance(terms, Mapping)

    def fits(reader: Any) -> object:
        phrase = reader.phrase
        term = phrase.padded[phrase.at] in first_words and phrase.take(terms)
        if term and has_meanings:
            reader.value = terms[term]  # type: ignore[index]
        return term

    vars(fits)["first_words"] = first_words
    return fits


def _refusing(error: Callable[[Any], Exception]) -> Rule:
    def refuse(reader: Any) -> None:
        raise error(reader)

    return refuse
