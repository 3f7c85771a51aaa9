"""Loose ways to write a record: each reads as its plain form, or is refused."""

import re

import pytest

from loveletter.records import (
    Draft,
    RecordError,
    parse_cards,
    parse_event,
    parse_move,
    read_record,
)
from loveletter.records.cards import names_in
from loveletter.rules import CLASSIC, EDITIONS, SECOND, Card, Discards, Play, Shows

TWO = "players: Ann, Bo\nme: Ann\nface up: Guard, Priest, Handmaid\n"
THREE = "players: Ann, Bo, Cy\nme: Ann\n"
LATER = "edition: 2019\n" + THREE
CHANCELLOR = "I hold Baron; I draw Chancellor; I play Chancellor"


def record(header, events=""):
    return read_record(header + events.replace("; ", "\n"))


@pytest.mark.parametrize(
    "line",
    [
        "20:14 Bo plays Guard on Ann naming King",
        "(8:14 pm) Bo plays Guard on Ann naming King",
        "3/12/24, 8:14 PM - Bo: I play Guard on you naming King",
        "[20:14, 12/03/2024] Ann: Bo plays Guard on me naming King",
        "Bo plays Guard on Ann naming King [20:14]",
        "**@Bo** plays _Guard_ on @Ann naming `King`",
        "**Bo plays Guard on Ann naming King**",
        "1. **Bo**: Guard on Ann, King",
        "Bo plays Guard 1 on Ann naming 6 King",
        "Bo plays (1) Guard on Ann naming 6 (King)",
        "Bo plays Soldier (Guard) on Ann naming King/6",
        "Bo plays Potted Plant on Ann naming Dread Gazebo",
        "Bo plays 兵士 on Ann naming Król",
        "Bo guarded Ann for King",
        "Bo guard'd me and he guessed King",
        "Bo guesses that I have the King",
        "Bo discards a Guard on Ann naming King",
        "Bo draws and plays Guard on Ann naming King",
        "Bo's turn: Guard Ann King",
    ],
)
def test_a_line_reads_as_the_plain_one(line):
    plain = record(TWO, "Bo plays Guard on Ann naming King")
    assert record(TWO, line).rounds[0].events == plain.rounds[0].events


@pytest.mark.parametrize(
    ("header", "loose", "plain"),
    [
        (TWO, "I priest Bo; I see King", "I play Priest; Bo shows King"),
        (TWO, "I priest Bo; I see Bo's King", "I play Priest; Bo shows King"),
        (TWO, "I priest Bo; Bo shows me a King", "I play Priest; Bo shows King"),
        (TWO, "I priest Bo; Bo has King", "I play Priest; Bo shows King"),
        (TWO, "Bo barons me; I see 5; I lose", "Bo plays 3; Bo shows 5; I am out"),
        (TWO, "Bo barons me; I was shown 5, tie", "Bo plays Baron: tie; Bo shows 5"),
        (TWO, "Bo plays 1 naming 6; Bo knocks me out", "Bo plays 1 naming 6; I am out"),
        (TWO, "Bo plays 1 naming 6, out", "Bo plays 1 naming 6; I am out"),
        (TWO, "Bo plays 1 naming 6; I discard 6", "Bo plays 1 naming 6; I discard King"),
        (TWO, "Bo plays 1 naming 6; I discard 4", "Bo plays 1 naming 6; I play 4"),
        (TWO, "Bo plays 3: tie; I discard 4", "Bo plays 3: tie; I play 4"),
        (TWO, "Bo princes me; I discard 6; I discard 4", "Bo plays 5 on me; I discard 6; I play 4"),
        (TWO, "Bo plays Handmaid on himself", "Bo plays Handmaid"),
        (TWO, "Bo plays 4; I play Guard on Bo naming 6: miss", "Bo plays 4; I play Guard"),
        (TWO, "Bo plays 4; I play King on nobody", "Bo plays 4; I play King"),
        (TWO, "Bo plays 4; I play Priest on myself", "Bo plays 4; I play Priest"),
        (THREE, "I baron Bo and win; Bo had 2", "I play 3 on Bo; Bo is out; Bo shows 2"),
        (THREE, "I baron Bo and win the round", "I play 3 on Bo; I win"),
        ("face up: none\n", "Ann and Bo win", "Ann wins; Bo wins"),
        ("face up: none\n", "Ann plays 2 on Bo (King)", "Ann plays 2 on Bo; Bo shows King"),
        (THREE, "Ann and Bo win", "Ann wins; Bo wins"),
        (LATER, f"{CHANCELLOR}; I draw 0 Spy, King 7", f"{CHANCELLOR}; I draw Spy, King"),
        (LATER, f"{CHANCELLOR}; I draw two spies", f"{CHANCELLOR}; I draw Spy, Spy"),
        (LATER, "I hold Spy 0; I draw 2 Priest", "I hold Spy; I draw Priest"),
    ],
)
def test_a_line_takes_its_meaning_from_the_turn(header, loose, plain):
    assert record(header, loose).rounds[0].events == record(header, plain).rounds[0].events


@pytest.mark.parametrize(
    ("header", "events", "cause"),
    [
        (TWO, "I hold Baron (4)", "the Baron is a 3"),
        (TWO, "I hold King (7)", "'edition: 2019' missing"),
        (LATER, f"{CHANCELLOR}; I draw Spy (0)", "must draw two, not 1"),
        (LATER, f"{CHANCELLOR}; I draw 2 Guard", "could be 'Priest, Guard' or 'Guard, Guard'"),
        (LATER, f"{CHANCELLOR}; I draw 0 7; I keep 7 and return 7 0", "do not leave a King"),
        (
            "face up: none\n",
            "Ann plays Handmaid; Nobody wins",
            "give each turn and the cards shown",
        ),
        ("face up: none\n", "Ann didn't play King", "cannot read"),
        (TWO, "~~Bo plays Handmaid~~", "is not a player"),
        (TWO, "Bo is baroned by Ann", "start with who plays the card"),
        (TWO, "Bo plays Baron on Ann, shows King", "put a name before 'shows'"),
        (TWO, "Bo plays Baron on Ann and she is out", "not clear who 'she' is"),
        (THREE, "Bo: I baron you", "not clear who 'you' is"),
        (TWO, "Bo: Handmaid", "say what Bo does with the Handmaid"),
        (TWO, "I priest Bo; Bo: King", "say what Bo does with the King"),
        (THREE, "I priest Bo; Cy sees King", "no Priest or Baron shows Cy"),
        (THREE, "I priest Bo; I see Cy's King", "no Priest or Baron shows Ann"),
        (TWO, "Bo holds King; I prince Bo; Bo discards Handmaid", "cannot be holding"),
        (TWO, "I hold 1; I draw 3; I baron Bo; Bo discards Handmaid", "cannot lose this Baron"),
        (THREE, "I play Handmaid; Cy discards Countess", "only by the target of a Prince"),
        (TWO, "Bo plays 4; I play Prince on Bo", "protected by a Handmaid"),
        (TWO, "Bo plays King on nobody", "Ann can be targeted"),
        (TWO, "Bo plays 1 naming 6; I lose", "two players of a Baron"),
        (TWO, "Bo plays Countess and is safe", "not protected"),
        (TWO, "Bo plays Handmaid and I play Countess", "a line has one move"),
        (TWO, "Bo wins; score: Ann 1, Bo 0", "the score is Ann 0, Bo 1"),
        (LATER, "I hold Espion", "could be Spy or Priest"),
        (TWO, "I hold Espionne", "has no Spy"),
        (TWO, "I hold Minister", "'edition: kanai' missing"),
        (TWO, "I hold Baroness", "'edition: premium' missing"),
        (TWO, "Bo plays Poison Ivy", "'edition: batman' missing"),
    ],
)
def test_a_line_in_doubt_is_refused(header, events, cause):
    with pytest.raises(RecordError, match=re.escape(cause)) as refusal:
        record(header, events)
    assert refusal.value.line == header.count("\n") + events.count(";") + 1


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("Guard (1), Priest (2), King (6)", "Guard Priest King"),
        ("Guard 1 Priest 2 King 6", "Guard Priest King"),
        ("1 Guard, 2 Priest, 6 King", "Guard Priest King"),
        ("1 King, 1 Baron, 1 Guard", "King Baron Guard"),
        ("2 Guards, King", "Guard Guard King"),
        ("Guard x2, King", "Guard Guard King"),
        ("2 Priest, King", "Priest Priest King"),
        ("2, Guard, Priest", "Priest Guard Priest"),
        ("Guard, 1, King", "Guard Guard King"),
    ],
)
def test_a_number_is_a_card_a_value_or_a_count(text, cards):
    assert sorted(record(f"face up: {text}").rounds[0].face_up) == sorted(cards.split())


def test_a_value_that_is_taken_for_a_second_card_gets_a_note():
    (note,) = record(LATER, f"{CHANCELLOR}; I draw Spy 0").notes
    assert str(note) == "line 7: 'Spy 0' is read as Spy, Spy"


@pytest.mark.parametrize(
    ("title", "edition", "tokens", "note"),
    [
        ("Friday, second edition", "2019", (0, 0, 0), None),
        ("Version: 2019", "2019", (0, 0, 0), None),
        ("Love Letter 2019", "2019", (0, 0, 0), "is read as 'edition: 2019'"),
        ("(2019)", "2019", (0, 0, 0), "is read as 'edition: 2019'"),
        ("Ann 3, Cy 1", "classic", (3, 0, 1), None),
        ("Points: Bo 2", "classic", (0, 2, 0), None),
        ("First to five", "classic", (0, 0, 0), None),
        ("ties: discards", "classic", (0, 0, 0), None),
        ("Christmas 2019", "classic", (0, 0, 0), "is left out, as a title"),
        ("2024-03-05, rounds 1-3", "classic", (0, 0, 0), "is left out, as a title"),
        ("Final score: Ann 5, Bo 3", "classic", (0, 0, 0), "is left out, as a title"),
        ("Goal: have fun", "classic", (0, 0, 0), "is left out, as a title"),
    ],
)
def test_a_title_is_read_or_gets_a_note(title, edition, tokens, note):
    found = record(f"{title}\n{THREE}")
    assert (found.game.edition.name, found.rounds[0].tokens) == (edition, tokens)
    assert [str(each) for each in found.notes] == ([f"line 1: {title!r} {note}"] if note else [])


@pytest.mark.parametrize(
    ("title", "cause"),
    [
        ("Love Letter Premium", "plays as classic with up to four players"),
        ("Love Letter: Archer", "Archer edition is not supported"),
        ("edition: lovecraft", "Lovecraft edition is not supported"),
        ("the new edition", "say which edition"),
        ("2019 edition\nedition: classic", "line 2 gives another edition"),
        ("ties: coin", "ties go to discards, all or nobody"),
        ("goal: 0", "from 1 to 20"),
        ("goal: 3 or 4", "like 'goal: 3'"),
        ("First to 3\ngoal: 4", "line 2 gives another 'goal:'"),
        ("House rule: no peeking", "cannot follow the house rule"),
        ("House rule: first to 3 and no peeking", "cannot follow the house rule"),
        ("Ann leads 3-2", "write the score"),
        ("score: 3-2-0", "write the score"),
        ("Ann is on 3 tokens", "write the score"),
        ("score: Ann 3\ntokens: Ann 2", "line 2 gives another score"),
    ],
)
def test_a_title_that_cannot_be_followed_is_refused(title, cause):
    with pytest.raises(RecordError, match=re.escape(cause)) as refusal:
        record(f"{title}\n{THREE}")
    assert refusal.value.line == 1


def test_a_player_may_have_the_name_of_an_edition_or_a_card():
    found = record("Batman v Rey\nplayers: Batman, Rey\nface up: none\n", "Rey kings Batman")
    assert found.decisions[0].move == Play(Card.KING, 0)


@pytest.mark.parametrize(
    "name", ["@al", "x_y_", "[red]Bo", "a/b", "Bo's Mum", "So Yeon", "You Jin"]
)
@pytest.mark.parametrize("is_listed", [True, False])
def test_a_name_that_looks_decorated_is_kept_whole(name, is_listed):
    header = f"players: Ann, {name}\n" * is_listed + "face up: none\n"
    assert record(header, f"Ann plays King on {name}; {name} plays 4").names == ("Ann", name)


def test_a_mention_is_the_same_player_without_a_players_line():
    assert record("face up: none\n", "@Ann barons **Bo**; Bo kings Ann").names == ("Ann", "Bo")


def test_a_draft_may_start_with_the_edition_in_words():
    draft = Draft().then("2019 edition").then("players: Ann, Bo, Cy")
    assert draft.record().game.edition is SECOND


def test_a_wins_line_that_leaves_out_a_winner_gets_a_note():
    header = "edition: 2019\nplayers: Ann, Bo\ndeck: 0,0,0,2,1,0,0,0,0,1\nface up: none\n"
    tie = "Ann holds Baron; Bo holds Baron; Ann plays Handmaid; Ann wins"
    found = record(header, tie)
    assert found.rounds[0].winners == (0, 1)
    assert [str(note) for note in found.notes] == [
        "line 8: not every winner is named: the round is shared by Ann and Bo"
    ]
    assert not record(header, f"{tie}; Bo wins").notes


def test_a_winning_card_that_cannot_be_checked_gets_a_note():
    (note,) = record(TWO, "Bo wins with the Princess").notes
    assert str(note).startswith("line 4: the Princess is left out")


def test_the_names_of_other_printings_are_the_same_cards():
    text = "Espia, Soldier, Clown, Knight, Priestess, Prinz, Chancelier, Re, Hrabina, Ksiezniczka"
    assert parse_cards(text, SECOND) == tuple(Card)[:10]
    assert parse_cards("Espion, Prinzessin", CLASSIC) == (Card.PRIEST, Card.PRINCESS)


@pytest.mark.parametrize("edition", [SECOND, EDITIONS["premium"], EDITIONS["kanai"]], ids=repr)
def test_a_hint_for_a_misspelt_name_never_points_to_another_card(edition):
    here, hints = names_in(edition), []
    for name in {*map(str, Card), *here}:
        for at in range(1, len(name) - 1, 2):
            for typo in (name[:at] + name[at] + name[at:], name[:at] + name[at + 1 :]):
                try:
                    parse_cards(typo, edition)
                except RecordError as error:
                    hints += [(name, it) for it in re.findall("did you mean '(.*?)'", error.cause)]
    assert len(hints) > len(here)
    assert [(name, hinted) for name, hinted in hints if here[hinted] != here.get(name)] == []


def test_a_hint_says_which_card_another_name_is():
    with pytest.raises(RecordError, match="did you mean 'Knight', the Baron"):
        parse_cards("Knigt", CLASSIC)


def test_one_line_is_taken_at_its_word_unless_it_needs_the_log():
    log = record(TWO, "I priest Bo").rounds[0]
    assert parse_event("Bo discards Handmaid", log) == Discards(1, Card.HANDMAID)
    with pytest.raises(RecordError, match="this line has 2"):
        parse_event("Bo guards Ann for King: hit", log)
    opening = record(TWO).rounds[0].then(*log.events)
    assert parse_event("Ann sees King", opening) == Shows(1, Card.KING)


def test_a_move_may_be_aimed_where_no_target_is_legal():
    view = record(TWO, "I hold Baron; Bo plays Handmaid; I draw King").view()
    assert parse_move("Knight (3) on @Bo", view) == Play(Card.BARON)
