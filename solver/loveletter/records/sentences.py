"""The grammar of an event's line: who speaks, and how its clauses are joined."""

import functools
import re
from collections.abc import Sequence

from loveletter._text import quoted
from loveletter.records import vocabulary as terms
from loveletter.records.clauses import Clause, Reader, is_verb
from loveletter.records.errors import RecordError
from loveletter.records.phrase import ARROW, Phrase
from loveletter.records.plays import read_play, take_outcome, take_played_card
from loveletter.records.predicates import MAIN_VERBS, read_predicate
from loveletter.records.spellings import card_spellings, not_a_card
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.records.words import FILLERS, Cast, hint, nearest
from loveletter.rules import Edition, Seat
from loveletter.rules.wording import who

_TURN_NUMBER = re.compile(r"t?\d+")
_ONLY_THE_ACTOR = {
    Verb.SEES,
    Verb.GETS,
    Verb.GIVES,
    Verb.LOSES,
    Verb.WINS,
    Verb.WINS_COMPARISON,
    Verb.EARNS,
    Verb.WINS_TOKEN,
}
_FORCING = ("makes", "make", "made", "making", "forces", "forced", "forcing")


# A draft is read again with each line that it gains.
@functools.lru_cache(maxsize=2048)
def clauses_in(line: str, cast: Cast, edition: Edition, is_chat: bool = False) -> Sequence[Clause]:
    """In a chat, a name and a colon at the start of a line say who wrote it."""
    try:
        return _clauses(Reader(Phrase(line, cast.words), cast, edition), is_chat)
    except RecordError:
        if outcome := _result_in_words(Reader(Phrase(line, cast.words), cast, edition)):
            return [Clause(Verb.TURNS_OUT, 0, outcome=outcome)]
        raise


def _result_in_words(reader: Reader) -> Outcome | None:
    """Of a line that says nothing else, such as `Bo's guess was wrong`."""
    phrase = reader.phrase
    if not phrase.term(terms.AROUND_A_RESULT):
        phrase.at += reader.players.width()
    phrase.skip(terms.AROUND_A_RESULT)
    outcome = phrase.take_meaning(terms.RESULTS)
    phrase.skip(terms.AROUND_A_RESULT)
    return None if phrase else outcome


def _clauses(reader: Reader, is_chat: bool) -> list[Clause]:
    reader.phrase.take(terms.KNOWING)
    while not reader.players.width() and take_opener(reader.phrase):
        pass
    if not reader.players.width() and (_outcome_alone(reader, 0) or _about_nobody(reader)):
        return _further_clauses(reader, None)
    return _further_clauses(reader, _first_clause(reader, is_chat))


def play_in(phrase: Phrase, seat: Seat, cast: Cast, edition: Edition) -> Clause:
    """The play in a phrase that starts with its card, and says nothing more."""
    reader = Reader(phrase, cast, edition)
    read_play(reader, seat, take_played_card(reader, seat))
    phrase.skip(terms.JOINERS)
    if phrase:
        raise _out_of_place(reader)
    if len(reader.clauses) > 1:
        raise RecordError("a move ends with its target, or with what a guess names")
    return reader.clauses[0]


def take_opener(phrase: Phrase) -> bool:
    """Moves past one thing that may come before a line's first name, such as `Turn 3` or `Then`."""
    if phrase.word() == "turn" and phrase.word(1).isdecimal():
        phrase.at += 1
    if _TURN_NUMBER.fullmatch(phrase.word()):
        phrase.at += 1
        return True
    return bool(phrase.take(terms.OPENERS))


def _first_clause(reader: Reader, is_chat: bool) -> Seat:
    phrase, players = reader.phrase, reader.players
    seat = players.take()
    if seat is None:
        raise _no_subject(reader)
    phrase.take(["'s turn"])
    if ":" in phrase.marks():
        if is_chat or (seat == reader.cast.me and not is_verb(phrase)):
            players.speaker = seat
        start = phrase.at
        while not players.width() and phrase.take(terms.OPENERS):
            pass
        if reader.starts_clause():
            players.speaker = seat
            return _subject_and_verb(reader)
        phrase.at = start
    phrase.skip(terms.JOINERS - {ARROW})
    if not _outcome_alone(reader, seat):
        read_predicate(reader, [seat, *_fellows(reader)])
    return seat


def _further_clauses(reader: Reader, subject: Seat | None) -> list[Clause]:
    phrase = reader.phrase
    while True:
        is_parted = bool(phrase.marks())
        links = _links(reader)
        if not phrase:
            return reader.clauses
        last = reader.clauses[-1]
        if reader.starts_clause():
            subject = _subject_and_verb(reader)
        elif last.other is not None and phrase.take(["who"]):
            read_predicate(reader, [subject := last.other])
        elif _outcome_alone(reader, last.seat) or _about_nobody(reader):
            pass
        elif phrase.take(_FORCING):
            subject = reader.take_target(last.seat)
            phrase.take(["to"])
            read_predicate(reader, [subject])
        elif subject is not None and (links or is_parted) and reader.starts_predicate():
            _same_subject(reader, subject, is_joined=bool(terms.CONJUNCTIONS.intersection(links)))
        else:
            raise _out_of_place(reader)


def _links(reader: Reader) -> list[str]:
    """Moves past what comes between two clauses."""
    links = []
    while not reader.starts_clause() and not reader.phrase.term(terms.OUTCOMES):
        if not (link := reader.phrase.take(terms.LINKS) or reader.phrase.take(FILLERS)):
            break
        links.append(link)
    return links


def _subject_and_verb(reader: Reader) -> Seat:
    seat = reader.players.take()
    assert seat is not None
    read_predicate(reader, [seat])
    return seat


def _fellows(reader: Reader) -> list[Seat]:
    """The further names in `Ann, Bo and Cy win`."""
    phrase, fellows = reader.phrase, []
    start = phrase.at
    if not any(terms.VERBS.get(word) is Verb.WINS for word in phrase.rest):
        return []
    while not is_verb(phrase) and (fellow := reader.players.take()) is not None:
        fellows.append(fellow)
        phrase.take(["and", "&"])
    if terms.VERBS.get(phrase.word(int(phrase.word() == "both"))) is Verb.WINS:
        return fellows
    phrase.at = start
    return []


def _same_subject(reader: Reader, subject: Seat, is_joined: bool) -> None:
    """After `Ann plays Baron on Bo,` a verb alone may be said of either player."""
    phrase, last, count = reader.phrase, reader.clauses[-1], len(reader.clauses)
    start = phrase.at
    if last.has_guess and terms.VERBS.get(phrase.word()) is Verb.IS_OUT and last.other is not None:
        return read_predicate(reader, [last.other])
    if last.has_guess and phrase.take(["out"]):
        return reader.clauses.append(Clause(Verb.TURNS_OUT, subject, outcome=Outcome.HIT))
    read_predicate(reader, [subject])
    is_aimed = last.verb is Verb.PLAYS and last.other not in (None, subject)
    if is_aimed and not is_joined and reader.clauses[count].verb not in _ONLY_THE_ACTOR:
        raise RecordError(f"put a name before {quoted(phrase.words[start])}")
    return None


def _outcome_alone(reader: Reader, seat: Seat) -> bool:
    if outcome := take_outcome(reader, None):
        reader.clauses.append(Clause(Verb.TURNS_OUT, seat, outcome=outcome))
    return outcome is not None


def _about_nobody(reader: Reader) -> bool:
    """`Nobody wins` or `It is a King`. Such a clause's seat means nothing."""
    phrase = reader.phrase
    if phrase.take(terms.NOBODY_WINS):
        phrase.skip(terms.PRIZES)
        reader.add(Verb.NOBODY_WINS, 0)
    elif words := phrase.take(terms.IT_IS):
        reader.add(Verb.TURNS_UP, 0, reader.take_one_card(words))
    else:
        return False
    return True


def _no_subject(reader: Reader) -> RecordError:
    phrase, names = reader.phrase, reader.cast.names
    line, words = quoted(phrase.text), phrase.spelled[phrase.at :]
    for length in range(1, len(words)):
        if is_verb(phrase, length) or (length == 1 and ":" in phrase.marks(1)):
            return reader.cast.unknown(" ".join(words[:length]))
    near = (nearest(word, MAIN_VERBS, 0.75) for word in words[1:])
    if likely := next(filter(None, near), None):
        return RecordError(f"cannot read {line}: did you mean {quoted(likely)}?")
    advice = hint(words[0], ["round", *names]) if words else ""
    card = reader.edition.table[2].card
    example = f": a line starts with a player, like '{who(names[0], 'holds')} {card}'"
    return RecordError(f"cannot read {line}{advice or example}")


def _out_of_place(reader: Reader) -> RecordError:
    phrase, word = reader.phrase, reader.phrase.word()
    if is_verb(phrase, 1) and not is_verb(phrase):
        return reader.cast.unknown(phrase.spelled[phrase.at])
    if reader.clauses[-1].cards and not (is_verb(phrase) or reader.players.width()):
        return not_a_card(phrase.rest, reader.edition)
    keywords = ("on", "against", "naming", "guessing", "miss", "tie")
    advice = (
        "" if word in keywords or word in card_spellings(reader.edition) else hint(word, keywords)
    )
    example = ": a full line is like 'Ann plays Guard on Bo naming Priest'"
    return RecordError(f"{quoted(word)} is out of place{advice or example}")
