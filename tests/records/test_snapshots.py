"""Rounds taken up from the table."""

import random
import re

import pytest

from loveletter.records import Draft, RecordError, read_record, write_record
from loveletter.rules import Round, Snapshot
from loveletter.rules.facts import Saw
from tests.rules.play import GAMES, label, positions, random_rounds

THREE = "players: Ann, Bo, Cy; me: Ann; "
FIVE = "edition: premium; players: Ann, Bo, Cy, Di, Ed; me: Ann; "
TABLE = THREE + "pile Ann: Priest; pile Bo: Handmaid; pile Cy: Baron, Guard; out: Cy; "


def record(text):
    return read_record(text.replace("; ", "\n"))


def taken_up(round, rng):
    """`round` from its table alone, where each player knows the cards of some rivals."""
    game, mover = round.game, round.to_move
    seats = [s % game.players for s in range(mover, mover + game.players)]
    hands = {seat: round.hands[seat][0] for seat in seats if seat not in round.out}
    known = tuple(
        Saw(viewer, seat, hands[seat])
        for viewer in hands
        for seat in sorted(hands)
        if seat != viewer and rng.random() < 0.3
    )
    bets = tuple((bet.seat, bet.other) for bet in round.bets)
    table = Snapshot(round.discards, round.out, round.protected, round.marked, bets, known)
    cards = [*round.face_up, *hands.values(), round.hands[mover][1], *round.undrawn]
    return Round.stacked(game, cards, starter=mover, snapshot=table)


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_a_view_from_a_snapshot_reads_back_as_play_goes_on(game):
    rng = random.Random(0)
    for rounds in random_rounds(game, 3):
        if not (tables := [r for r in rounds if r.legal_moves and not r.choice]):
            continue
        start = taken_up(rng.choice(tables), rng)
        seat = rng.choice([seat for seat in range(game.players) if seat not in start.out])
        for round in positions(start, rng):
            view = round.view(seat)
            assert read_record(write_record(view)).view() == view


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (THREE + "pile Ann: King; pile Bo: King", "shows 2 of the King, and the deck has 1"),
        (THREE + "pile Bo: Princess", "Bo's pile has a Princess, so Bo is out"),
        (THREE + "pile Ann: 1; out: Cy", "Cy's pile needs the last card held"),
        (THREE + "pile Bo: 1; pile Cy: 1; out: Bo and Cy", "fewer than two players are in"),
        (THREE + "pile Ann: 1 1 1 1 1; pile Bo: 2 2 3 3; pile Cy: 4 4 5", "no card to draw"),
        (THREE + "pile Bo: Guard; protected: Bo", "no card in Bo's pile protects"),
        (THREE + "pile Bo: Guard; marked: Cy", "nobody can be marked"),
        (THREE + "pile Bo: Guard; pile bo: King", "Bo's pile was given already, in line 3"),
        (THREE + "pile Bob: Guard", "did you mean 'Bo'"),
        (THREE + "pile Bo: Gaurd", "did you mean 'Guard'"),
        (THREE + "pile Bo: 2 Guard, King", "write each card's name"),
        (THREE + "Bo plays Handmaid; pile Bo: Handmaid", "belongs above the turns"),
        (TABLE + "protected: Cy", "Cy is out, and cannot be protected"),
        (TABLE + "Cy holds King", "Cy is out, and holds no card"),
        (TABLE + "to move: Cy", "not Cy"),
        (TABLE + "Bo holds Priest; I hold Priest", "a third Priest"),
        (TABLE + "protected: Bo; I play Prince on Bo", "protected by a Handmaid"),
        (FIVE + "pile Bo: 5", "could be Prince or Count"),
        (FIVE + "pile Bo: Guard; bet Bo: Cy", "cannot have that bet"),
        (FIVE + "pile Bo: Jester; bet Bo: Bo", "must be on a rival"),
        (FIVE + "pile Ed: Sycophant; marked: Bo, Cy", "only one player"),
        (FIVE + "pile Ed: Sycophant; marked: Bo; I play Priest on Cy", "Bo is marked"),
    ],
)
def test_an_impossible_table_is_refused_with_its_cause_and_line(text, cause):
    with pytest.raises(RecordError, match=re.escape(cause)) as refusal:
        record(text)
    assert refusal.value.line == text.count(";") + 1


def test_a_fault_is_blamed_on_its_own_line_and_not_the_last():
    with pytest.raises(RecordError, match="line 3: Bo cannot be protected"):
        record(THREE + "protected: Bo; pile Bo: 1; pile Cy: 2; I hold King")


def test_a_table_may_be_written_loosely():
    loose = (
        "I have Countess and Baron; My pile: the Priest (2); Bo's discards: maid; "
        "Discard pile of Cy: 3 and 1; Eliminated: Cy; Protected: nobody"
    )
    assert record(THREE + loose).view() == record(TABLE + "I hold Countess; I draw Baron").view()


def test_a_missing_pile_gets_a_note():
    (note,) = record(THREE + "pile Ann: none; pile Bo: Guard").notes
    assert str(note) == "line 3: Cy's pile is not given, and is taken as empty"


def test_a_bet_on_the_table_pays_and_the_match_goes_on():
    found = record(
        FIVE + "pile Bo: Jester; bet Bo: Cy; Cy wins; "
        "round; pile Cy: Guard; Ann holds King; Ann draws Count"
    )
    assert (found.view().tokens, found.view().to_move) == ((0, 1, 1, 0, 0), 0)
    assert write_record(read_record(write_record(found.rounds)).rounds) == write_record(
        found.rounds
    )


def test_a_known_card_gives_its_holder_no_view_of_the_writers_hand():
    found = record(TABLE + "I hold King; Bo holds Guard; Bo draws Countess; Bo plays Countess")
    assert found.view().possible_cards(1) == ("Guard",)
    assert found.decisions[0].view is None
    with pytest.raises(RecordError, match="from Ann's seat alone"):
        found.view("Bo")


def test_a_draft_takes_a_table_a_line_at_a_time():
    draft, text = Draft(), THREE + "pile Bo: Princess; out: Bo; I hold King; I draw Guard"
    for line in text.split("; "):
        draft = draft.then(line)
    assert draft.record().view() == record(text).view()


@pytest.mark.parametrize(
    ("text", "assumed"),
    [
        (THREE + "pile Bo: Handmaid, Guard; pile Ann: Handmaid", None),
        (THREE + "pile Bo: Handmaid; protected: Bo", None),
        (THREE + "pile Bo: Handmaid", "Bo is not said to be protected"),
        ("edition: 2019; " + THREE + "pile Bo: Chancellor", "count as shuffled"),
        (FIVE + "pile Bo: Jester", "no bet is given for Bo's Jester"),
        (FIVE + "pile Bo: Jester; bet Bo: Ann", None),
        (FIVE + "pile Bo: Guard, Jester; out: Bo", None),
        (FIVE + "pile Ed: Sycophant", "no mark is given for Ed's Sycophant"),
        (FIVE + "pile Ed: Sycophant; marked: Bo", None),
        (FIVE + "pile Bo: Sycophant", None),
    ],
)
def test_a_snapshot_says_what_it_leaves_to_assume(text, assumed):
    view = record(f"{text}; I hold King; I draw Guard").view()
    history, *more = view.snapshot.assumptions(view.game, view.names, view.starter)
    assert "taken up from the table" in history
    assert [assumed in each for each in more] == ([True] if assumed else [])


def test_a_number_beside_a_name_in_a_pile_gets_a_note():
    (note,) = record(THREE + "pile Ann: 2 Priest; pile Bo: Guard (1); pile Cy: 2 Guards").notes
    assert str(note) == "line 3: '2 Priest' is read as Priest"
