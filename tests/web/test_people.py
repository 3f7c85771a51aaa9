"""Several people on one server, and what their games tell them."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from loveletter.coach.drills.progress import Progress
from loveletter.coach.play.saved import SavedMatches
from loveletter.coach.profiles.folders import find_profile
from tests.coach.games import SEEN_KING, THROWN_AWAY
from tests.web.harness import coach, web_server


def test_two_browsers_on_one_server_keep_their_own_and_a_profile_travels(visit):
    ann, bo = visit(f"#train?drill={quote(SEEN_KING)}"), visit(f"#train?drill={quote(SEEN_KING)}")
    ann.tap("Baron")
    bo.tap("Guard", "King")
    assert "In all 0 of 1" in ann.text()
    assert "In all 1 of 1" in bo.text()
    bo.open(f"#advisor/{quote(SEEN_KING)}")
    assert not ann.open("#advisor?new=1").has(".saved")
    assert bo.open("#advisor?new=1").text(".saved li").startswith("In round 1: Ann 0, Bo 0")

    bo.open("#profile").type("Your name", "<i>Bo")
    bo.tap("Rename")
    with bo.page.expect_download() as download:
        bo.tap("Export")
    bo.page.once("dialog", lambda dialog: dialog.accept())
    bo.tap("Delete this profile")
    with ann.open("#profile").page.expect_response("**/ImportProfile"):
        ann.page.get_by_label("Import an exported").set_input_files(download.value.path())
    assert (ann.text(".notice"), ann.text("#who")) == ("<i>Bo has been imported.", "<i>Bo")
    assert ann.open("#advisor?new=1").has(".saved li")
    assert Progress.load(find_profile("<i>bo").drills_path).total[:2] == (1, 0)


def test_progress_leads_to_a_leak_and_a_review_to_a_drill_and_a_side_line(visit):
    for number in range(20):
        SavedMatches().save_record(f"g{number}", THROWN_AWAY, after="")
    app = visit("#progress")
    assert "over 40 moves in 20 rounds" in app.text()
    assert "20 errors in 20 plays, 2000 points in all" in app.text()
    assert "Bo names the Baron in a guess: 20 of 20 times" in app.text()
    assert app.page.locator(".chart .mean").count() == 2
    app.check_access()
    app.tap("Drill this leak")
    assert app.text(".pair label:last-child option:checked").startswith("My leak: Baron")
    assert app.text(".question") == "What do you play? 1 Guard 3 Baron"

    app.open("#advisor?new=1").press(app.page.get_by_role("button", name="Review").first)
    app.tap("Play on from here", "Guard", "King")
    assert "Side line. Your game is not changed" in app.text()
    assert "In this side line: You won the round Bo went out through your Guard" in app.text()
    app.check_access()
    app.tap("Back to the review", "Drill this", "My mistakes")
    assert "You missed this one before" in app.text()
    assert SavedMatches().read_record("g19").decode() == THROWN_AWAY


def test_eighty_answers_through_two_servers_leave_eighty(web):
    def answer(server):
        coach(server, "AnswerDrill", recordText=SEEN_KING, move={"plays": guess}, search=False)

    guess = {"card": "CARD_GUARD", "target": 1, "guess": "CARD_KING"}
    with web_server() as other, ThreadPoolExecutor(4) as browsers:
        list(browsers.map(answer, [web, other] * 40))
    assert Progress.load().total.answered == 80
