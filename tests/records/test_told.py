"""What people write at a real table, where the plain reading does not fit."""

from itertools import islice

import pytest

from loveletter.coach.advice.advising import advise
from loveletter.records import RecordError, read_record, write_record
from loveletter.rules import Card, Plays, sample_rounds

PREMIUM = "edition: premium; players: Ann, Bo, Cy, Di, Ed; me: Ann; I hold Bishop; "
GUESS = PREMIUM + "I draw Guard; I play Guard on Bo naming 8; "
WON = "players: Ann, Bo, Cy; me: Ann; Ann wins; round; "


def record(text):
    return read_record(text.replace("; ", "\n"))


@pytest.mark.parametrize(
    ("target", "told", "plain"),
    [
        ("Cy", "Cy plays Assassin; Bo is out with King", "Cy discards Assassin; Bo is out with 8"),
        ("Di", "Di plays Assassin; Bo is out with King", "Di discards Assassin; Bo is out with 8"),
        ("Cy", "Cy plays Assassin on Bo; Bo is out: King", "Cy discards Assassin; Bo is out: 8"),
        ("Cy", "Bo is out with King; Cy plays Assassin", "Bo is out with 8; Cy discards Assassin"),
    ],
)
def test_an_assassin_that_is_said_to_be_played_answers_the_guard(target, told, plain):
    guard = f"{PREMIUM}Bo plays Guard on {target} naming 5; "
    found = record(guard + told.replace("King", "Princess"))
    assert found.rounds[0].events == record(guard + plain).rounds[0].events
    assert ["answered the Guard" in note.text for note in found.notes] == [True]


def test_an_assassin_that_can_be_a_turn_is_one():
    (log,) = record(PREMIUM + "Bo plays Guard on Cy naming 5; Cy plays Assassin").rounds
    assert (log.events[-1], log.out) == (Plays(2, Card.ASSASSIN), set())
    with pytest.raises(RecordError, match="cannot put that player out"):
        record(PREMIUM + "Bo plays Guard on Cy naming 5: miss; Cy plays Assassin; Bo is out")


@pytest.mark.parametrize("look", ["", " looking at ?", " and looks at one of them"])
def test_a_rivals_look_need_not_be_known(look):
    turns = "Di plays Cardinal on Bo and Cy{}; Ed plays Count; I draw Guard"
    found = record(PREMIUM + turns.format(look))
    view = found.view()
    assert [note.text for note in found.notes] == ["whom Di's Cardinal looked at is not known"]
    assert read_record(write_record(view)).view() == view
    assert {round.moves[0].look for round in islice(sample_rounds(view, 0), 20)} == {1, 2}


@pytest.mark.parametrize(
    ("words", "result"),
    [
        *((words, "hit") for words in ("I guessed right", "My guess was correct", "I am right")),
        *((words, "hit") for words in ("correct guess", "That's right")),
        *((words, "miss") for words in ("I guessed wrong", "Ann's guess was wrong")),
        *((words, "miss") for words in ("I guessed incorrectly", "The guess missed")),
    ],
)
def test_a_guess_may_have_its_result_in_words(words, result):
    assert record(GUESS + words).rounds[0].events == record(GUESS + result).rounds[0].events


def test_a_bishops_result_is_read_as_a_guards_is():
    bishop = PREMIUM + "I draw Guard; I play Bishop on Bo naming 8; "
    assert record(bishop + "I guessed correctly").rounds[0].tokens_after == (1, 0, 0, 0, 0)


def test_another_players_wrong_guess_is_still_a_turn():
    two = "players: Ann, Bo; face up: none; Ann plays Guard naming King; Bo guessed wrong"
    assert record(two).rounds[0].events[-1] == Plays(1, Card.GUARD, 0, nobody_out=True)


@pytest.mark.parametrize(
    ("start", "line"),
    [("starter: Bo", 5), ("Bo starts", 5), ("I hold Guard; Bo plays Handmaid", 6)],
)
def test_a_starter_who_did_not_win_gets_a_note(start, line):
    found = record(WON + start)
    assert found.rounds[1].starters == (1,)
    assert [(note.line, "Bo starts" in note.text) for note in found.notes] == [(line, True)]
    assert read_record(write_record(found.rounds)).rounds[1].starters == (1,)


def test_the_winner_is_still_expected_to_start_and_a_named_starter_must():
    found = record(WON + "I hold Guard")
    assert (found.rounds[1].to_move, found.notes) == (0, ())
    with pytest.raises(RecordError, match="Bo must start this round, not Cy"):
        record(WON + "starter: Bo; Cy plays Handmaid")


def test_advice_says_what_it_assumes_of_a_look_that_is_not_known():
    view = record(PREMIUM + "Di plays Cardinal on Bo and Cy; Ed plays Count; I draw Guard").view()
    assert "Di's Cardinal is taken to have looked at Bo" in advise(view, seconds=0).notes
