"""Several people on one server, and what their games tell them."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

from loveletter.coach.profiles.folders import find_profile
from loveletter.coach.profiles.games import SavedGames
from tests.coach.games import SAMPLES, SEEN_KING, THROWN_AWAY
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
    assert find_profile("<i>bo").drills().total[:2] == (1, 0)


_HELD = """async () => JSON.stringify([localStorage, await new Promise((done) => {
    const open = indexedDB.open("loveletter");
    open.onsuccess = () => {
        const all = open.result.transaction("reviews").objectStore("reviews").getAll();
        all.onsuccess = () => done(all.result);
    };
})])"""


def test_a_link_adds_a_device_and_what_is_deleted_is_gone_from_both(visit):
    SavedGames().save_record("monday", THROWN_AWAY.replace("Bo", "Quentin"))
    ann = visit("#profile")
    ann.tap("Show my link")
    ann.check_access()
    phone = visit(ann.page.get_by_label("Scan the code").input_value().removeprefix(ann.url))
    assert (phone.text("#who"), "key=" in phone.page.url) == ("Player 1", False)
    for app in (ann, phone):
        app.open("#advisor?new=1").press(app.page.get_by_role("button", name="Review"))
        assert app.has(".verdict")
    review = ann.page.url.removeprefix(ann.url)
    ann.open("#profile").type("A new player's name", "Bo")
    ann.tap("Add")
    assert not any(ann.open(place).has(".verdict") for place in ("#review", review))
    ann.open("#profile").tap("Player 1")
    assert ann.open("#review").has(".verdict")
    ann.page.once("dialog", lambda dialog: dialog.accept())
    ann.open("#advisor?new=1").tap("Remove")
    assert not phone.reload().has(".verdict")
    assert not any("Quentin" in app.page.evaluate(_HELD) for app in (ann, phone))


def test_a_browser_from_the_release_keeps_its_profile_its_review_and_its_redo(visit, home):
    app = visit("#review")
    shutil.rmtree(home)
    shutil.copytree(SAMPLES / "folder-1", home)
    restore = """async ({ local, reviews }) => {
        localStorage.clear();
        for (const key in local) localStorage.setItem(key, JSON.stringify(local[key]));
        for (const review of reviews) await (await import("./shelf.js")).shelve(review);
    }"""
    kept = json.loads((Path(__file__).parent / "samples/browser-1.json").read_text())
    app.page.evaluate(restore, kept)
    assert app.reload().text(".verdict h2") == "Blunder: Baron on Ann"
    assert "It costs 100.0 points of win chance" in app.text(".verdict")
    assert (app.text("#who"), bool(find_profile("Player 2").key)) == ("Player 2", True)
    app.open("#advisor").tap("Redo")
    assert "Ann won the round" in app.text()


def test_a_drill_from_another_game_names_its_own(visit):
    position = "players: me, Bo, Cy\nI hold King\nI draw Guard"
    app = visit(f"#train?drill={quote(position)}")
    assert app.text(".pair option:checked") == "Classic, 3 players (16 cards)"


def test_progress_leads_to_a_leak_and_a_review_to_a_drill_and_a_side_line(visit):
    for number in range(20):
        SavedGames().save_record(f"g{number}", THROWN_AWAY)
    app = visit("#progress")
    assert "over 40 moves in 20 rounds" in app.text()
    assert "Your play is worse than the solver" in app.text()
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
    assert SavedGames().find("g19").text == THROWN_AWAY


def test_eighty_answers_through_two_servers_leave_eighty(web):
    def answer(server):
        coach(server, "AnswerDrill", recordText=SEEN_KING, move={"plays": guess}, search=False)

    guess = {"card": "CARD_GUARD", "target": 1, "guess": "CARD_KING"}
    with web_server() as other, ThreadPoolExecutor(4) as browsers:
        list(browsers.map(answer, [web, other] * 40))
    assert find_profile().drills().total.answered == 80
