"""The Advisor at a real table, where people join late, forget and slip."""

from urllib.parse import quote

from loveletter import read_record
from loveletter.coach.profiles.games import SavedGames
from loveletter.rules import Card
from tests.coach.games import SET_UP

TURNS = """players: me, Bo, Cy
I hold Priest
I draw Guard
I play Guard on Bo naming King
Bo plays Handmaid
Cy plays Countess
"""


def opened(visit, record):
    SavedGames().save_record("monday", record)
    return visit("#advisor?game=monday")


def kept():
    return SavedGames().all()[0].record


def mend(app, *taps):
    app.unfold("Put something right")
    app.tap(*taps)


def test_a_game_is_joined_in_mid_match_and_mid_round_under_any_names(visit):
    app = visit()
    app.unfold("Players' names")
    app.type("Your name", "Ann")
    app.page.get_by_label("Game").first.select_option(label="Classic, 3 players (16 cards)")
    app.settled()
    app.type("Player 3", "Mum & Dad")
    app.unfold("The score so far")
    app.page.locator(".counts select").last.select_option("2")
    app.tap("Join in mid-round", "Guard", "Next", "Handmaid")
    app.check_access()
    app.reload().tap("Next", "Princess", "Next", "Ann")
    assert app.text(".failure") == "Mum & Dad's pile has a Princess, so Mum & Dad is out"
    app.tap("Back", "Remove Princess", "Priest")
    app.choose("Do you know the card", "King")
    app.tap("Next", "Ann", "Baron", "Guard")
    advice = app.text(".recommendation")
    assert "Guard on Mum & Dad naming King" in advice
    assert "Not certified" in advice
    assert "taken up from the table" in advice
    app.tap("Play it")
    log = kept().rounds[0]
    assert (log.names, log.tokens, log.out) == (("Ann", "Rival B", "Mum & Dad"), (0, 0, 2), {2})
    assert log.snapshot.protected == {1}


def test_eight_players_fit_on_a_phone_and_premium_asks_for_a_bet_and_a_mark(visit):
    app = opened(visit, "edition: premium\nplayers: me, Bo, Cy, Di, Ed, Flo, Gus, Hal\nI hold King")
    mend(app, "Lost track? Start from the table", "Jester")
    app.choose("Whom does the Jester back?", "Ed")
    app.tap("Next", "Sycophant", *["Next"] * 7, "Cy", "You", "Count")
    app.tap("Bishop", "5: Prince, Count", "Keep it")
    box = app.page.locator(".seats").bounding_box()
    assert box["y"] + box["height"] + app.page.evaluate("scrollY") < 2 * 740
    app.check_access()
    log = kept().rounds[0]
    assert (log.snapshot.bets, log.snapshot.marked) == (((0, 4),), 0)
    assert log.tokens_after[2] == 1


def test_an_earlier_turn_is_repaired_and_what_waits_outlasts_a_reload(visit):
    app = opened(visit, TURNS)
    app.tap("Undo", "Undo")
    app.reload().tap("Redo", "Redo")
    mend(app, "Change: You draw Guard")
    app.tap("Baron")
    assert "does not fit here" in app.reload().text(".warning")
    app.check_access()
    app.tap("Priest")
    assert not app.page.get_by_role("button", name="Play it").is_visible()
    app.tap("Bo", "King")
    assert not app.has(".warning")
    assert kept().view().discards == ((Card.PRIEST,), (Card.HANDMAID,), (Card.COUNTESS,))


def test_a_face_up_card_is_changed_and_a_guess_forgotten(visit):
    app = opened(visit, "face up: Guard, Priest, Baron\nstarter: Bo\nI hold King")
    app.tap("Guard", "Don't remember")
    mend(app, "Change: The set-up", "Remove Baron", "Handmaid", "Save")
    log = kept().rounds[0]
    assert (log.face_up, log.events[-1].guess, log.to_move) == (SET_UP, None, kept().me)


def test_a_skipped_ending_asks_for_each_token_and_the_score_can_be_corrected(visit):
    app = opened(
        visit,
        "edition: 2019\nplayers: me, Bo, Cy, Di\ntokens: Bo 3\nI hold King\nI draw Princess\n"
        "I play Princess\nBo plays Spy",
    )
    app.tap("Skip to the round's end", "Cy", "Di")
    app.check_access()
    app.tap("End the round")
    assert "Cy and Di won the round The score is now You 0, Bo 3, Cy 1, Di 1." in app.text()
    mend(app, "Correct the score")
    app.choose("Bo", "2")
    app.tap("Save", "Next round")
    assert kept().rounds[1].tokens == (0, 2, 1, 1)


def test_advice_is_asked_for_with_what_earlier_games_tell_of_those_at_the_table(visit):
    SavedGames().save_record("friday", TURNS.replace("Cy", "Di") + "Bo wins")
    app = opened(visit, TURNS)
    with app.page.expect_request("**/RecommendMove") as asked:
        app.tap("Baron")
    assert [each["name"] for each in asked.value.post_data_json["reputations"]] == ["Bo"]
    app.unfold("What your earlier games tell")
    assert "how Bo plays" in app.text()
    assert "what your earlier games tell of Bo" in app.text(".recommendation")


def test_a_snapshot_starts_from_what_was_told_and_is_undone_after_a_reload(visit):
    turns = "I hold Priest\nI draw Guard\nI play Priest on Bo\nBo shows King\n"
    record = f"edition: premium\nplayers: me, Cy, Bo\n{turns}Cy plays Jester on Bo\n"
    app = opened(visit, record)
    mend(app, "Lost track? Start from the table", "Guard")
    app.page.get_by_role("button", name="Guard", exact=True).dblclick()
    app.tap("Next", "Next", "Next", "Bo", "Baron")
    view = kept().view()
    assert (len(view.discards[0]), view.snapshot.bets) == (4, ((1, 2),))
    assert view.possible_cards(2) == (Card.KING,)
    app.reload().tap("Undo", "Undo")
    assert kept().view() == read_record(record).view()
    mend(app, "Skip to the round's end", "Cy", "End the round")
    mend(app, "Change: Cy wins", "Bo", "End the round")
    assert kept().rounds[0].winners == (2,)


def test_a_new_game_outlasts_a_house_rule_and_a_link_is_one_game(visit):
    app = visit("#advisor/face%20up%3")
    assert "cut short" in app.text(".error")
    assert app.page.locator(".error").bounding_box()["y"] < 740
    app.tap("Guard", "Priest", "Handmaid")
    app.choose("Who goes first?", "Rival")
    app.unfold("The score so far")
    app.page.locator(".counts select").last.select_option("2")
    app.unfold("House rules")
    app.choose("Tokens to win", "3")
    app.tap("Start")
    log = kept().rounds[0]
    assert (log.face_up, log.starters, log.tokens, log.game.goal) == (SET_UP, (1,), (0, 2), 3)
    app.open(f"#advisor/{quote(TURNS)}").tap("Baron")
    app.open(f"#advisor/{quote(TURNS)}").unfold("Advice settings")
    app.choose("Think ahead", "No: play as the solver learnt")
    assert (len(SavedGames().all()), app.page.evaluate("scrollY > 740")) == (2, True)
