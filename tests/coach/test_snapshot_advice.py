"""Advice from what lies on the table."""

import pytest

from loveletter import advise, read_record

TWO = "players: Ann, Bo; me: Ann; face up: Guard, Priest, Handmaid; pile Ann: Guard; "
THREE = "players: Ann, Bo, Cy; me: Ann; pile Ann: Guard; pile Cy: Baron, Guard; out: Cy; "


def view_of(text):
    return read_record(text.replace("; ", "\n")).view()


@pytest.mark.parametrize("table", [TWO, THREE], ids=["two", "three"])
@pytest.mark.parametrize("rivals", [None, "solver"])
def test_it_uses_a_known_card_and_says_what_it_assumed(table, rivals):
    view = view_of(table + "pile Bo: Handmaid; Bo holds King; I hold Guard; I draw Priest")
    advice = advise(view, seed=0, rivals=rivals)
    assert (advice.recommended.text, advice.recommended.win) == ("Guard on Bo naming King", 1)
    assert (advice.engine, advice.certified) == ("sampled", False)
    assert "taken up from the table" in advice.notes[0]
    assert "Bo is not said to be protected" in advice.notes[1]


def test_its_beliefs_count_the_piles():
    view = view_of(TWO + "pile Bo: Prince, Prince, Guard; I hold Baron; I draw King")
    assert set(advise(view).beliefs["Bo"]) == set(view.game.cards) - {"Prince", "King"}
