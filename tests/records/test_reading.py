import re

import pytest

from loveletter.records import MAX_RECORD_BYTES, Draft, RecordError, parse_event, parse_move
from loveletter.records import read_record as read
from loveletter.rules import Card, IsOut, Play, Return

TWO = "players: Ann, Bo\nface up: Guard, Priest, Handmaid\n"
THREE = "edition: classic\nplayers: Ann, Bo, Cy\n"
SECOND = "edition: 2019\nplayers: Ann, Bo, Cy\n"
CLEAN = f"""\
edition: classic
{TWO}
Ann holds Baron
Ann draws Guard
Ann plays Guard on Bo naming Priest
Bo plays Handmaid
Ann draws Prince
Ann plays Prince on Ann
Ann discards Baron
Ann draws King
Bo plays Guard on Ann naming Countess
Ann draws Priest
"""


def record(header, events):
    return read(header + events.replace("; ", "\n"))


def each_line(form):
    return "\n".join(form.format(n=n, line=line) for n, line in enumerate(CLEAN.split("\n"), 1))


def replacing(*pairs):
    text = CLEAN
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


LENIENT = {
    "spaces and tabs": CLEAN.replace(" ", " \t ").replace("\n", " \n\n  "),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": ("Zoë’s café\n" + each_line("• {line}")).encode("cp1252"),  # noqa: RUF001
    "title": "Friday: Ann plays Bo\n=====\n" + CLEAN,
    "round heading": "Round 1\n" + replacing("Ann holds", "Round 1:\nAnn holds"),
    "comments": each_line("{line} # King?"),
    "numbers": each_line("{n}. {line}"),
    "numbers in brackets": each_line("({n}) {line}"),
    "bare numbers": re.sub("(?m)^(?=Ann|Bo)", "7 ", CLEAN),
    "colour codes": each_line("\x1b[32m{line}\x1b[0m"),
    "bullets": each_line("- {line}"),
    "full stops": re.sub("(?<=.)\n", ".\n", CLEAN),
    "articles": replacing(
        "s Guard", "s a Guard", "g Priest", "g the Priest", "s King", "s an King"
    ),
    "separators": replacing("Guard, Priest, Handmaid", "Guard; Priest and Handmaid"),
    "spaces between cards": replacing("Guard, Priest, Handmaid", "Handmaid Guard Priest"),
    "and between players": replacing("Ann, Bo", "Ann and Bo"),
    "card numbers": replacing("Guard", "1", "Priest", "2", "Countess", "7"),
    "prefixes": replacing("Handmaid", "hand", "Countess", "count", "Priest", "prie"),
    "Handmaiden": replacing("Handmaid", "Handmaiden"),
    "past tense": replacing("holds", "was dealt", "draws", "drew", "plays", "has played"),
    "first person": "me: Ann\n"
    + replacing("Ann holds", "I have", "Ann draws", "I draw", "on Ann naming", "on me naming"),
    "second person": "me: Ann\n" + replacing("Ann plays", "You play"),
    "against and at": replacing("on Bo", "against Bo", "on Ann", "at Ann", "naming", "guessing"),
    "herself": replacing("Prince on Ann", "Prince on herself"),
    "only target": replacing(" on Bo", "", " on Ann", ""),
    "stated misses": replacing("naming Priest", "naming Priest: miss"),
    "dash before a miss": replacing("naming Priest", "naming Priest - miss"),
    "other words for a miss": replacing(
        "naming Priest", "naming Priest (wrong)", "g Countess", "g Countess. No."
    ),
    "picking up": replacing("draws Guard", "picks up a Guard"),
    "removed cards": replacing("face up", "Removed cards"),
    "guess before the target": replacing("on Bo naming Priest", "naming Priest on Bo"),
    "implied discard": replacing("Ann discards Baron\n", ""),
    "implied draw": replacing("Ann draws Prince\n", ""),
    "no edition or players": replacing("edition: classic\nplayers: Ann, Bo\n", ""),
    "hyphen in the header": replacing("face up", "Face-Up "),
}


@pytest.mark.parametrize("text", LENIENT.values(), ids=LENIENT)
def test_a_lenient_form_reads_as_the_clean_one(text):
    assert read(text).view("Ann") == read(CLEAN).view("Ann")


@pytest.mark.parametrize("change", [str.upper, str.lower, str.title])
def test_letter_case_means_nothing(change):
    assert read(change(CLEAN)).view("Ann").turns == read(CLEAN).view("Ann").turns


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("names", [("Mary Jo", "Mary"), ("Зоя", "李雷"), ("Player 1", "King")])
def test_names_may_have_spaces_and_any_script(names, header):
    text = CLEAN if header else LENIENT["no edition or players"]
    view = read(text.replace("Ann", names[0]).replace("Bo", names[1])).view()
    assert (view.names, view.turns) == (names, read(CLEAN).view().turns)


def test_without_a_me_line_the_writer_is_called_you():
    view = record("face up: none\n", "I hold King; Bo plays Guard on me naming 8; I draw 1").view()
    assert (view.names, view.name, view.hand) == (("Bo", "You"), "You", (Card.GUARD, Card.KING))


def test_the_order_of_holds_lines_means_nothing():
    orders = "Ann holds King; Bo holds Baron", "Bo holds Baron; Ann holds King"
    one, other = (record("face up: none\n", f"{order}; Bo draws Guard").view() for order in orders)
    assert one == other
    assert one.names[one.starter] == "Bo"


@pytest.mark.parametrize(
    ("header", "events", "line", "cause"),
    [
        ("", "", None, "the record is empty"),
        ("", "Ann holds King", 1, "say which cards are face up"),
        ("editon: 2019\n", TWO, 1, "did you mean 'edition:'"),
        ("edition 2019\n", TWO, 1, "a colon is missing"),
        ("edition: clasic\n", TWO, 1, "did you mean 'classic'"),
        ("players: A, B, C, D, E\n", "", 1, "2 to 4 players"),
        ("players: Ann, ann\n", "", 1, "same name"),
        ("players: Ann\n", "", 1, "list the players"),
        ("face up: Guard, Priest\n", "", 1, "three cards are face up"),
        ("face up: King, King, Guard\n", "", 1, "second King"),
        ("face up: none\n", "Ann holds King; Bo holds Baron; Anne draws 1", 4, "mean 'Ann'"),
        ("face up: none\n", "A\x07 holds King", 2, "cannot be printed"),
        (THREE, "face up: 1 2 3", 3, "only with two players"),
        (THREE, "deck: 1,1", 3, "needs 8 counts"),
        (THREE, "deck: many", 3, "copies of each card"),
        (THREE, "tokens: Ann 5", 3, "match is over"),
        (THREE, "tokens: Ann", 3, "tokens are written like"),
        (THREE, "tokens: Ann 1, Ann 2", 3, "given twice"),
        (THREE, "me: Di", 3, "'Di' is not a player"),
        (TWO, "face up: none", 3, "given already, in line 2"),
        (TWO, "face down: King; Ann holds King", 4, "second King"),
        (TWO, "Ann holds King; face down: Baron", 4, "belongs above the events"),
        (TWO, "Ann holds Barron", 3, "did you mean 'Baron'"),
        (TWO, "Ann holds prin", 3, "could be Prince or Princess"),
        (TWO, "Ann holds Spy", 3, "'edition: 2019' missing"),
        (TWO, "Ann holds King, Baron", 3, "just one card"),
        (TWO, "Ann hodls King", 3, "did you mean 'holds'"),
        (TWO, "Anne holds King", 3, "did you mean 'Ann'"),
        (TWO, "I hold King", 3, "'me: Ann'"),
        (TWO, "Ann plays Guard on Bo nameing King", 3, "did you mean 'naming'"),
        (TWO, "Ann plays Guard on Bo", 3, "a Guard names a card"),
        (TWO, "Ann plays Baron: miss", 3, "only a Guard's line"),
        (TWO, "Ann plays Priest: hit", 3, "only a Guard's line"),
        (TWO, "Ann plays Handmaid; Bo's out", 4, "cannot put that player out"),
        (TWO, "Ann plays Prince", 3, "needs a target: Ann or Bo"),
        (TWO, "Ann holds 3; Ann draws 3; Ann plays 3; Bo is out with 3", 6, "a third Baron, and"),
        (TWO, "Ann holds 1; Ann draws 1; Ann plays King; Bo ???", 5, "does not hold a King"),
        (TWO, "Ann holds 7; Ann draws 6; Ann plays King", 5, "Countess must be played"),
        (TWO, "Ann plays King; Bo gets Countess", 4, "cannot be holding a Countess"),
        (TWO, "Ann plays Handmaid; Ann plays Countess", 4, "it is Bo's turn"),
        (THREE, "Ann plays Handmaid; Bo plays Baron on Ann", 4, "protected by a Handmaid"),
        (TWO, "Ann plays Handmaid; Bo shows King", 4, "only to a Priest or Baron"),
        (TWO, "Ann plays Handmaid; Ann holds King", 4, "before the first turn"),
        (TWO, "Ann plays Guard naming King; Bo is out with Baron", 4, "named King"),
        (TWO, "Ann plays Guard naming King: miss; Bo is out", 4, "Guard missed"),
        (TWO, "Bo holds King; Ann plays Guard naming King: miss", 4, "cannot miss"),
        (TWO, "Bo holds King; Ann plays Baron: tie", 4, "cannot tie"),
        (TWO, "Bo holds King; Ann plays Baron", 4, "say who is out"),
        (TWO, "Bo holds Princess; Ann plays Baron; Bo is out", 5, "only the lower card"),
        (TWO, "Ann plays Prince on Bo; Bo plays Handmaid", 3, "say what Bo discards"),
        (TWO, "Ann plays Princess; Bo plays Handmaid", 4, "the round is over"),
        (TWO, "Ann plays Princess; Ann wins", 4, "is out, and cannot win"),
        (TWO, "Ann plays Handmaid; round", 4, "no winner yet"),
        (TWO, "Ann wins; round; Ann holds King", 5, "say which cards are face up"),
        (TWO, "Ann wins; round; face up: 1 1 1; Ann starts; Bo draws 6", 7, "Ann must start"),
        (TWO, "Ann wins; round; edition: 2019", 5, "belongs at the top"),
        (THREE, "Ann plays Baron on Bo; Bo is out; Cy plays 4", 3, "which card Bo is out with"),
        (THREE, "Ann plays Baron on Bo: tie; Bo plays 2 on Ann; Ann shows 8", 5, "cannot be"),
        (SECOND, "Ann plays Chancellor; Ann draws King", 4, "must draw two"),
        (SECOND, "Ann holds 1; Ann plays 6; Ann draws 2 3; Ann returns 2 4", 6, "cards in hand"),
    ],
)
def test_an_error_gives_its_line_and_its_cause(header, events, line, cause):
    with pytest.raises(RecordError, match=re.escape(cause)) as refusal:
        record(header, events)
    assert refusal.value.line == line
    assert str(refusal.value).startswith(f"line {line}: " if line else cause)


@pytest.mark.parametrize(
    "wrong", ["Ann plays Priest; Bo shows King", "Ann plays 1 naming 3; Bo is out", "Bo plays 4"]
)
def test_an_error_is_the_same_whatever_the_hidden_card(wrong):
    messages = set()
    for hidden in ("Princess", "Countess"):
        with pytest.raises(RecordError) as refusal:
            record(TWO, f"Ann holds Guard; Bo holds {hidden}; Ann draws Priest; {wrong}")
        messages.add(str(refusal.value))
    assert len(messages) == 1


def test_an_assumed_tie_and_a_forgotten_guess_are_pointed_out():
    found = record(THREE, "Ann plays Baron on Bo; Bo plays Guard on Cy naming ?")
    assert [note.line for note in found.notes] == [3, 4]
    assert "assumed to have tied" in found.notes[0].text
    assert "forgotten" in found.notes[1].text
    assert not record(THREE, "Ann plays Baron on Bo: tie; Bo plays Guard on Cy naming 8").notes


def test_known_cards_overrule_an_assumed_miss_or_tie():
    look = "Ann holds 1; Ann draws 2; Ann plays 2; Bo shows King; Bo plays Countess; Ann draws 3"
    assert record(TWO, f"{look}; Ann plays Guard naming King").view().winners == (0,)
    assert record(TWO, f"{look}; Ann plays Baron").view().winners == (1,)


def test_wins_ends_a_round_that_was_not_written_to_its_end():
    found = record(THREE, "Ann plays Prince on Bo; Cy wins; round; Cy holds King")
    assert (found.rounds[0].winners, found.view().tokens, found.view().starter) == (
        (2,),
        (0, 0, 1),
        2,
    )
    assert record(TWO, "Ann plays Guard naming King; Ann wins").rounds[0].out == {1}


def test_a_showdown_is_decided_as_soon_as_the_known_cards_decide_it():
    header = "players: Ann, Bo\ndeck: 1,0,0,1,0,1,0,1\nface up: none\n"
    assert record(header, "Ann holds 8; Ann draws 4; Ann plays 4").view().winners == (0,)
    open_question = "Ann holds King; Ann draws 4; Ann plays 4"
    assert record(header, open_question).view().winners == ()
    assert record(header, f"{open_question}; Bo shows Princess").view().winners == (1,)
    with pytest.raises(RecordError, match="line 8: Ann cannot win"):
        record(header, f"{open_question}; Bo shows Princess; Ann wins")


def test_a_card_returned_by_a_chancellor_need_not_be_written_when_it_is_drawn():
    header = "edition: 2019\nplayers: Ann, Bo\ndeck: 0,2,1,0,1,0,1,1,0,1\nface up: none\n"
    turns = "Ann holds 6; Ann draws 9; Ann plays 6; Ann draws 7 2; Ann returns 9 2; Bo plays 4"
    assert record(header, turns).view() == record(header, f"{turns}; Ann draws 9").view()


def test_each_decision_has_its_line_its_move_and_the_view_before_it():
    decisions = read(CLEAN).decisions
    assert [(d.line, d.player) for d in decisions] == [
        (7, "Ann"),
        (8, "Bo"),
        (10, "Ann"),
        (13, "Bo"),
    ]
    assert [d.view is None for d in decisions] == [False, True, False, True]
    assert decisions[2].move == Play(Card.PRINCE, 0)
    assert decisions[2].view == read("\n".join(CLEAN.split("\n")[:9])).view()


def test_a_view_that_lacks_a_line_says_which():
    found = record(TWO, "Ann holds 1; Bo plays King; Ann draws 3")
    with pytest.raises(RecordError, match="line 4: say what Ann gets"):
        found.view()
    with pytest.raises(RecordError, match="which card Bo holds"):
        found.view("bo")


def test_a_draft_takes_a_line_at_a_time_and_may_stop_in_mid_turn():
    draft = Draft()
    for line in CLEAN.splitlines():
        draft = draft.then(line)
    assert draft.record().view() == read(CLEAN).view()
    with pytest.raises(RecordError, match="line 15: Ann does not hold"):
        draft.then("Ann plays Baron")
    prince = draft.then("Ann plays Priest").then("Bo shows 5").then("Bo plays 5 on himself")
    with pytest.raises(RecordError, match="say what Bo discards"):
        prince.record()
    assert prince.then("Bo discards Princess").record().view().winners == (0,)


def test_one_line_is_read_in_the_context_of_a_log():
    assert parse_event("3. I'm out with the 8.", read(CLEAN).rounds[0], me=1) == IsOut(
        1, "Princess"
    )


def test_a_moves_text_is_read_against_a_view():
    view = read(CLEAN).view()
    assert parse_move("play the king", view) == parse_move("King on Bo", view) == Play(Card.KING, 1)
    with pytest.raises(RecordError, match="does not hold a Baron"):
        parse_move("Baron", view)
    view = record(SECOND, "Ann holds 1; Ann plays 6; Ann draws 2 3").view()
    assert parse_move("return 3 and 1", view) == Return((Card.BARON, Card.GUARD))
    with pytest.raises(RecordError, match="must return two"):
        parse_move("return Baron", view)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"#" * (MAX_RECORD_BYTES + 1), "at most 256 KiB"),
        (TWO + "x" * 501, "line 3: a line has at most 500"),
        ("title\n" * 9000 + TWO, "line 601: a round has at most 600 lines"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "not text"),
        (TWO.encode() + b"Ann\0 holds King", "line 3: this is not text"),
    ],
    ids=["record", "line", "titles", "binary", "NUL"],
)
def test_input_past_a_limit_is_refused(source, cause):
    with pytest.raises(RecordError, match=cause):
        read(source)
