"""In Kanai Factory a protected player may be chosen, for no effect."""

import pytest

from loveletter.bots import built_in
from loveletter.coach.advice.advising import advise
from loveletter.coach.advice.explanations import explain
from loveletter.coach.play.questions import step_question
from loveletter.engines.solutions import default_solutions
from loveletter.openspiel.state import actions_of
from loveletter.records import RecordError, parse_move, read_record, write_record
from loveletter.rules import Card, Game, Play, Plays, RuleError, sample_rounds

ANN, BO, CY = range(3)
TWO = "players: Ann, Bo; face up: none; I hold {}; Bo plays Priestess; I draw {}"
ONE_OPEN = "players: Ann, Bo, Cy; I hold {}; Bo plays Priestess; Cy plays Minister; I draw {}"
NONE_OPEN = ONE_OPEN.replace("Minister", "Priestess")


def record(table, *hand, then=""):
    text = f"edition: kanai; me: Ann; {table.format(*hand)}; {then}"
    return read_record(text.replace("; ", "\n"))


@pytest.mark.parametrize(
    ("table", "hand", "moves"),
    [
        (TWO, "Soldier Wizard", "Soldier; Wizard on Ann; Wizard on Bo"),
        (TWO, "Knight General", "Knight; General"),
        (NONE_OPEN, "Clown Wizard", "Clown; Wizard on Ann; Wizard on Bo"),
        (ONE_OPEN, "Knight Princess", "Knight on Cy; Princess; Knight on Bo"),
        (ONE_OPEN, "Clown General", "Clown on Cy; General on Cy; Clown on Bo; General on Bo"),
    ],
)
def test_each_card_has_one_way_to_be_wasted(table, hand, moves):
    view = record(table, *hand.split()).view()
    assert "; ".join(move.text(view.names) for move in view.legal_moves) == moves


@pytest.mark.parametrize(
    ("table", "text", "move"),
    [
        (TWO, "Soldier on Bo naming General", Play(Card.SOLDIER)),
        (TWO, "Soldier on Bo", Play(Card.SOLDIER)),
        (TWO, "Soldier", Play(Card.SOLDIER)),
        (TWO, "Wizard", Play(Card.WIZARD, ANN)),
        (TWO, "Wizard on Bo", Play(Card.WIZARD, BO)),
        (NONE_OPEN, "Wizard", Play(Card.WIZARD, ANN)),
        (NONE_OPEN, "Wizard on Cy", Play(Card.WIZARD, BO)),
        (ONE_OPEN, "Knight", Play(Card.KNIGHT, CY)),
        (ONE_OPEN, "Knight on Bo: no effect", Play(Card.KNIGHT, BO)),
        (ONE_OPEN, "Soldier naming General", Play(Card.SOLDIER, CY, Card.GENERAL)),
        (ONE_OPEN, "Soldier on Bo naming General: miss", Play(Card.SOLDIER, BO)),
        (ONE_OPEN, "Soldier on Bo naming ?", Play(Card.SOLDIER, BO)),
        (ONE_OPEN, "Soldier on Bo", Play(Card.SOLDIER, BO)),
    ],
)
def test_a_play_is_read_as_its_legal_move(table, text, move):
    assert parse_move(text, record(table, move.card, "Clown").view()) == move


@pytest.mark.parametrize("card", ["Soldier", "Clown", "Knight", "Wizard", "General"])
def test_a_wasted_card_changes_no_hand_and_tells_nothing_of_its_target(card):
    before = record(ONE_OPEN, card, "Princess").view()
    after = record(ONE_OPEN, card, "Princess", then=f"I play {card} on Bo")
    view = after.view()
    assert (view.hand, view.out, view.to_move, after.notes) == (("Princess",), set(), BO, ())
    assert view.possible_cards(BO) == before.possible_cards(BO)
    assert read_record(write_record(view)).view() == view
    assert next(sample_rounds(view, 0)).view(ANN) == view


def test_an_event_may_aim_a_guess_at_a_protected_rival_but_cannot_hit():
    (log,) = record(TWO, "Soldier", "Clown").rounds
    aimed = Plays(ANN, Card.SOLDIER, BO, Card.GENERAL, nobody_out=True)
    assert log.then(aimed).events[-1] == Plays(ANN, Card.SOLDIER)
    with pytest.raises(RuleError, match="protected"):
        log.then(Plays(ANN, Card.SOLDIER, BO, Card.GENERAL, hit=True))
    with pytest.raises(RecordError, match="protected player, and cannot hit"):
        record(ONE_OPEN, "Soldier", "Clown", then="I play Soldier on Bo naming General: hit")


def test_other_editions_refuse_a_protected_target():
    with pytest.raises(RecordError, match="protected by a Handmaid"):
        read_record("players: Ann, Bo\nface up: none\nBo plays Handmaid\nAnn plays Prince on Bo")


def test_a_follower_can_tap_any_protected_player_whom_a_rival_chose():
    then = "I play Priestess; Bo plays Priestess"
    (log,) = record(
        "players: Ann, Bo, Cy; I hold {}; I draw {}", "Priestess", "Clown", then=then
    ).rounds
    (wizard,) = step_question(log, ANN, Card.WIZARD).choices[:1]
    assert {choice.seat for choice in wizard.next.choices} == {ANN, BO, CY}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_released_actions_keep_their_numbers(players):
    def numbered(edition):
        game = Game(edition, players)
        moves = actions_of(game).moves
        return [(game.index[m.card], m.target, game.index.get(m.guess)) for m in moves]

    added = [(0, seat, None) for seat in range(players) if players > 2]
    assert numbered("kanai") == numbered("classic") + added


def test_a_wizard_beside_the_princess_is_spent_on_a_protected_rival():
    view, wasted = record(NONE_OPEN, "Wizard", "Princess").view(), Play(Card.WIZARD, BO)
    advice = advise(view, seed=0)
    assert default_solutions().for_game(view.game).choose(view) == {wasted: 1}
    assert [(each.move, each.probability) for each in advice.moves if each.win] == [(wasted, 1)]
    assert "sheds the Wizard for no effect (Bo is protected)" in explain(view, advice).text


def test_a_knight_that_can_only_lose_is_wasted():
    look = "players: Ann, Bo, Cy; I hold Clown; I draw Knight; I play Clown on Cy: Princess"
    then = "Bo plays Priestess; Cy plays Soldier on Ann naming General; I draw Knight"
    view, wasted = record(look, then=then).view(), Play(Card.KNIGHT, BO)
    assert advise(view, seed=0).recommended.move == wasted
    assert default_solutions().for_game(view.game).choose(view)[wasted] > 0.9
    assert built_in.counting.choose(view) == {wasted: 1}


def test_a_rivals_wasted_guess_is_not_taken_for_a_forgotten_one():
    then = "I play Priestess; Bo plays Soldier on Ann; Cy plays Minister; I draw Clown"
    view = record(
        "players: Ann, Bo, Cy; I hold {}; I draw {}", "Priestess", "Knight", then=then
    ).view()
    assert not any("forgotten" in note for note in advise(view, seed=0).notes)
