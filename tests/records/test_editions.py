"""The sentences and header lines of the editions after `classic` and `2019`."""

import re
from dataclasses import replace

import pytest

from loveletter.records import (
    RecordError,
    event_text,
    parse_cards,
    parse_event,
    parse_move,
    read_record,
    write_record,
)
from loveletter.rules import CLASSIC, EDITIONS, Answer, Game, Round
from tests.rules.play import empty_log, random_rounds

PREMIUM = "edition: premium; players: Ann, Bo, Cy, Di, Ed; me: Ann; "
HOBBIT, BATMAN, KANAI, PLAIN, SECOND = (
    f"edition: {name}; players: Ann, Bo, Cy; me: Ann; "
    for name in ("hobbit", "batman", "kanai", "classic", "2019")
)
HIT = "I play Bishop on Bo naming 5: hit"


def record(text):
    return read_record(text.replace("; ", "\n"))


@pytest.mark.parametrize(
    ("edition", "text", "cards"),
    [
        ("premium", "count, counte, baron, barone", "Count, Countess, Baron, Baroness"),
        ("premium", "Queen, Dowager, 1, 9", "Dowager Queen, Dowager Queen, Guard, Bishop"),
        ("premium", "5 (Count), Jester (0), 3 Guards", "Count, Jester, Guard, Guard, Guard"),
        ("hobbit", "Baron, 7, the One Ring, Knight", "Legolas, Bilbo, Ring, Legolas"),
        ("hobbit", "Kili and Fili and Bard the Bowman", "Kili, Bard"),
        ("hobbit", "Kili, Fili", "Kili, Kili"),
        ("batman", "two Batmans, Two Face, Guard", "Batman, Batman, Two-Face, Batman"),
        ("kanai", "Priest, Priestess, Prince, 大臣", "Clown, Priestess, Wizard, Minister"),
        ("classic", "Knight, Priestess, count, Barone", "Baron, Handmaid, Countess, Baron"),
    ],
)
def test_a_name_is_read_by_the_edition(edition, text, cards):
    assert ", ".join(parse_cards(text, EDITIONS[edition])) == cards


@pytest.mark.parametrize(
    ("header", "loose", "plain"),
    [
        (PREMIUM, "I guard Bo for Count", "I play Guard on Bo naming 5"),
        (PREMIUM, "I guard Bo, guessing a five", "I play Guard on Bo naming 5"),
        (PREMIUM, "I bishop Bo for 5; yes", HIT),
        (PREMIUM, "I bishop Bo for 5 and win a token", HIT),
        (PREMIUM, f"{HIT}, Bo keeps it", f"{HIT}; Bo keeps"),
        (PREMIUM, f"{HIT}; Bo keeps; Bo discards Count", f"{HIT}; Bo keeps; Bo plays Count"),
        (
            PREMIUM,
            "I play 9 on Bo for 5; Bo discards Handmaid",
            "I play 9 on Bo for 5; Bo plays maid",
        ),
        (PREMIUM, "I play Baroness on Cy, Bo", "I play Baroness on Bo and Cy"),
        (PREMIUM, "I play Cardinal on Cy and me looking at Cy", "I play Cardinal on Ann and Cy"),
        (
            PREMIUM,
            "I play Cardinal on Cy and Bo, looking at Bo: King",
            "I play Cardinal on Bo and Cy looking at Bo; Bo shows King",
        ),
        (HOBBIT, "I guess Bo has the King", "I play Smaug on Bo naming Thorin"),
        (BATMAN, "I play 1 on Bo for Bane and get a token", "I play 1 on Bo for 3; Bo is out"),
        (KANAI, "Bo reveals Minister and Wizard", "Bo is out with Minister, Wizard"),
        (SECOND, "I play Spy; Bo wins; I win a token for the Spy", "I play Spy; Bo wins"),
        (
            "players: Mark, Out; face up: none; ",
            "Mark: King on Out; Out: 1 on Mark, 8",
            "Mark plays 6; Out plays 1 naming 8",
        ),
    ],
)
def test_a_loose_line_reads_as_the_plain_one(header, loose, plain):
    assert record(header + loose).rounds[0].events == record(header + plain).rounds[0].events


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PREMIUM + "I hold 5", "'5' could be Prince or Count"),
        (PREMIUM + "I hold Count (6)", "the Count is a 5"),
        (PREMIUM + "I hold Smaug", "is 'edition: hobbit' missing?"),
        (PREMIUM + "I play Cardinal on Bo", "chooses two players"),
        (PREMIUM + "I hold King; I play Cardinal on Bo and Cy", "looks at one of the two"),
        (PREMIUM + "I play Baroness on Bo and Cy; I see King", "say whose card that is"),
        (PREMIUM + "I guard Bo for 5; Bo: Assassin", "say what Bo does with the Assassin"),
        (PREMIUM + f"{HIT}; Bo redraws", "first say which card Bo discards"),
        (PREMIUM + f"{HIT}; Bo keeps the King", "cannot keep a King"),
        (PREMIUM + f"tokens: Ann 3; {HIT}; round", "the match is over: Ann reached 4"),
        (PREMIUM + "face up: Guard", "has no cards face up"),
        (PREMIUM + "deck: Guard 2, Guard 3", "lists the Guard twice"),
        (PREMIUM + "deck: Guard, Count", "by name like"),
        (HOBBIT + "I play Smaug on Bo naming 3", "Legolas or Tauriel"),
        (BATMAN + "I play Batman on Bo naming Robin and get a token", "nothing so far earns"),
        (KANAI + "I hold Countess", "has no Countess"),
        (KANAI + "Bo is out with Minister, Clown", "too low"),
        (PLAIN + "Bo is out with King, Countess", "just one card"),
        (PLAIN + "Bo wins the match", "only 1 of the 5 tokens"),
        (PLAIN + "Bo wins; nobody wins", "this round goes to Bo"),
        (PLAIN + "goal: 2; tokens: Bo 2", "it ends at 2 tokens"),
    ],
)
def test_a_line_in_doubt_is_refused(text, cause):
    with pytest.raises(RecordError, match=re.escape(cause)) as refusal:
        record(text)
    assert refusal.value.line == text.count(";") + 1


@pytest.mark.parametrize("edition", EDITIONS)
def test_each_event_reads_back_from_its_own_line(edition):
    for *_, round in random_rounds(Game(edition, 4), 12):
        log = empty_log(round)
        events = round.events()
        assert tuple(parse_event(event_text(e, round.names), log) for e in events) == events


def test_a_card_that_a_mark_leaves_without_a_target_gets_a_note():
    (note,) = record(PREMIUM + "I play Sycophant on Bo; Bo guards Cy for 5").notes
    assert str(note) == "line 5: Bo is marked, so this Guard does nothing"


def test_keeping_and_discarding_are_decisions_of_the_target():
    hit = PREMIUM + "I hold Count; Bo plays Bishop on me naming 5"
    view = record(hit).view()
    assert parse_move("keep", view) == Answer(discards=False)
    assert parse_move("discard the Count", view) == Answer(discards=True)
    with pytest.raises(RecordError, match="'keep' or 'discard'"):
        parse_move("Count", view)
    _, answer = record(f"{hit}; I discard it; I draw King").decisions
    assert (answer.line, answer.view, answer.move) == (6, view, Answer(discards=True))


@pytest.mark.parametrize(
    "lines",
    [
        "ties: nobody; goal: 3",
        "First to three, ties go to no one",
        "House rule: first to 3; Ties: no one",
    ],
)
def test_house_rules_are_read_and_written(lines):
    found = record(f"{lines}; players: Ann, Bo, Cy")
    assert found.game == Game("classic", 3, ties="nobody", goal=3)
    assert read_record(write_record(found.rounds)).game == found.game


def test_a_deck_by_name_has_no_copies_of_a_card_not_listed():
    found = record(PREMIUM + "deck: 2 Guards, Count x2, 2 Princes, Dowager Queen 1")
    assert "deck: Guard 2, Prince 2, Count 2, Dowager Queen 1\n" in write_record(found.rounds)
    assert sum(found.game.deck) == 7


def test_anyone_may_start_after_a_round_that_nobody_wins(cli, tmp_path):
    tied = "ties: nobody; deck: Baron 2, Spy 1, King 1; face up: none; edition: 2019; "
    tied += "Ann holds Baron; Bo holds Baron; Ann plays Spy; Nobody wins"
    (path := tmp_path / "game.txt").write_text(tied.replace("; ", "\n"))
    assert "Nobody won the round." in cli("replay", path).out
    assert record(f"{tied}; round; Bo holds King").rounds[-1].starters == (0, 1)


def test_a_changed_edition_is_not_written_as_the_plain_one():
    changed = replace(CLASSIC, tokens_to_win={2: 3})
    with pytest.raises(RecordError, match="rules that a record cannot give"):
        write_record(Round.shuffled(Game(changed), 0))
