"""What can go wrong on any page: double taps, late answers, failed calls, reloads and two tabs."""

import time
from typing import NamedTuple
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.profiles.folders import find_profile
from loveletter.coach.profiles.games import SavedGames
from loveletter.rules import Card, Game
from loveletter_server.runtime.settings import Security
from tests.coach.games import SEEN_KING, SET_UP, THROWN_AWAY
from tests.server.harness import TOKEN
from tests.web.harness import PATIENCE_MS, web_server

CALLS = "**/loveletter.v1.*/*"
OPENING = "face up: Guard, Priest, Handmaid\nI hold Handmaid\nI draw Princess\n"


class Page(NamedTuple):
    address: str
    control: str
    """The name of a button that asks the server, and moves to another place."""
    is_shared: bool = False
    """Whether two tabs show one game."""


PAGES = {
    "advisor": Page("#advisor?game=monday", "Handmaid", is_shared=True),
    "play": Page("#play/duel", "Handmaid", is_shared=True),
    "review": Page("#review", "Previous"),
    "whatif": Page(f"#whatif?record={quote(OPENING)}&deal=1", "Handmaid"),
    "train": Page("#train?theme=mine", "Skip"),
    "book": Page("#book", "Baron and Princess"),
}


@pytest.fixture(autouse=True)
def games():
    matches = (BotMatch.start(Game(), face_up=SET_UP, seed=seed) for seed in range(1000))
    saved = SavedGames()
    saved.save("duel", next(m for m in matches if m.view.hand == (Card.HANDMAID, Card.PRINCESS)))
    saved.save_record("monday", OPENING)
    saved.save_record("tuesday", THROWN_AWAY)
    saved.save_record("friday", OPENING + "I play Princess\n")


def opened(visit, name):
    app = visit(PAGES[name].address)
    if name == "review":
        app.type("Paste a record", THROWN_AWAY)
        app.press(app.page.get_by_role("button", name="Review"))
    return app


def control_of(app, name):
    return app.page.get_by_role("button", name=PAGES[name].control).first


def middle_of(control):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def tap_at(app, point, seconds):
    """With the mouse, at a time that is given, so that a busy machine changes nothing."""
    devtools = app.page.context.new_cdp_session(app.page)
    event = {**point, "button": "left", "clickCount": 1, "timestamp": seconds}
    for kind in ("mousePressed", "mouseReleased"):
        devtools.send("Input.dispatchMouseEvent", {"type": kind, **event})
    app.settled()


def assert_in_view(locator):
    expect(locator).to_be_in_viewport(timeout=PATIENCE_MS)


def reload_with_a_cut_link(app):
    before = app.text()
    app.page.route(CALLS, lambda route: route.abort())
    app.reload()
    assert_in_view(app.page.get_by_text("cannot be reached"))
    app.page.unroute(CALLS)
    app.tap("Try again")
    assert app.text() == before


@pytest.mark.parametrize("name", PAGES)
def test_a_page_comes_through_every_kind_of_mishap(visit, name):
    app = opened(visit, name)
    older, start = app.tab(), app.text()
    assert older.text() == start

    held = []
    app.page.route(CALLS, lambda route: held.append(route))
    control_of(app, name).press("Enter")
    assert_in_view(app.page.get_by_text("Still working on it"))
    app.tap("Cancel")
    assert "You stopped this" in app.text(".failure")
    assert len(held) == 1
    held[0].abort()
    app.page.route(CALLS, lambda route: route.abort())
    app.tap("Try again")
    assert_in_view(app.page.get_by_text("cannot be reached"))
    app.page.unroute(CALLS)
    if name == "book":  # Its address has gone ahead.
        app.page.go_back()
        assert app.text() == start

    point, now = middle_of(control_of(app, name)), time.time()
    app.page.evaluate("() => { self.taps = 0; addEventListener('click', () => self.taps++); }")
    tap_at(app, point, now)
    after = app.text()
    assert after != start
    tap_at(app, point, now + 0.25)
    assert (app.text(), app.page.evaluate("self.taps")) == (after, 1)

    reload_with_a_cut_link(app)

    if PAGES[name].is_shared:
        older.tap("Princess")
        assert "another tab" in older.text(".notice")
        assert older.text().endswith(after)
    else:
        older.press(control_of(older, name))
    assert app.reload().text() == after


def test_two_quick_taps_step_twice_through_a_review(visit):
    app = visit("#review")
    both_hands = THROWN_AWAY.replace("Ann draws Guard", "Bo holds King\nAnn draws Guard")
    app.type("Paste a record", both_hands.replace("Bo plays", "Bo draws Guard\nBo plays"))
    app.press(app.page.get_by_role("button", name="Review"))
    assert "Move 3 of 3" in app.text()
    point, now = middle_of(control_of(app, "review")), time.time()
    tap_at(app, point, now)
    tap_at(app, point, now + 0.25)
    assert "Move 1 of 3" in app.text()


def test_two_quick_taps_pick_two_of_a_card(visit):
    app = visit("#advisor?new=1")
    app.page.get_by_label("Game").first.select_option(label="Classic, 3 players (16 cards)")
    app.settled().tap("Join in mid-round")
    point, now = middle_of(app.page.get_by_role("button", name="Guard", exact=True)), time.time()
    tap_at(app, point, now)
    tap_at(app, point, now + 0.25)
    assert app.page.get_by_role("button", name="Remove Guard").count() == 2


@pytest.mark.parametrize("address", ["#progress", "#profile", "#play", "#advisor?new=1"])
def test_a_page_of_lists_is_tried_again_after_a_cut_link(visit, address):
    app = visit(address)
    reload_with_a_cut_link(app)
    app.check_access()


@pytest.mark.parametrize(
    ("address", "method", "first", "second", "sign"),
    [
        (
            "#book",
            "GetBook",
            "2019, 3 players (21 cards)",
            "Classic, 2 players (16 cards)",
            "proof",
        ),
        ("#play", "ListBots", "2019, 3 players (21 cards)", "Classic, 2 players (16 cards)", "50%"),
        ("#train?theme=mine", "PoseDrill", "With the King in hand", "My mistakes", "went wrong"),
    ],
    ids=["book", "play", "train"],
)
def test_only_the_last_choice_in_a_menu_is_answered(visit, address, method, first, second, sign):
    app, held = visit(address), []
    menu = "Theme" if method == "PoseDrill" else "Game"
    app.page.route(f"**/{method}", lambda route: held.append(route), times=1)
    with app.page.expect_event("requestfailed", lambda request: method in request.url):
        with app.page.expect_request(f"**/{method}"):
            app.page.get_by_label(menu).select_option(label=first)
        app.choose(menu, second)
    held[0].abort()
    assert sign in app.text()
    assert not app.has(".failure")


def test_back_closes_the_rules_and_returns_to_the_books_set_up(visit):
    app = visit("#book")
    app.tap("Remove Baron", "Handmaid")
    grid = app.text()
    app.press(control_of(app, "book"))
    app.tap("Rules")
    assert "values are equal, nobody is out" in app.text("dialog")
    app.page.get_by_text("draw lots").scroll_into_view_if_needed()
    assert_in_view(app.page.get_by_role("button", name="Close"))
    app.page.go_back()
    expect(app.page.locator("dialog")).to_have_count(0, timeout=PATIENCE_MS)
    assert "move by move" in app.text("h2")
    app.page.go_back()
    assert app.text() == grid


def test_a_drill_whose_reply_is_lost_counts_once(visit):
    app = visit(f"#train?drill={quote(SEEN_KING)}")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    app.page.route("**/AnswerDrill", lose_the_reply, times=1)
    app.tap("Baron", "Try again")
    assert app.text(".verdict h2") == "Blunder: Baron on Bo"
    app.reload().tap("Baron")
    assert find_profile().drills().total.answered == 1


def test_opening_a_saved_game_leaves_its_file_as_it_was_written(visit):
    assert visit("#advisor?game=monday").has(".recommendation")
    assert SavedGames().find("monday").text == OPENING


def test_a_reloaded_review_is_not_graded_again(visit):
    app = opened(visit, "review")
    before = app.text()
    app.page.route("**/ReviewGame", lambda route: route.abort())
    assert app.reload().text() == before
    app.tap("Another record")
    assert app.page.get_by_label("Paste a record").input_value() == THROWN_AWAY
    app.type("Paste a record", "half a record")
    app.open("#book").open("#review")
    assert app.page.get_by_label("Paste a record").input_value() == "half a record"
    app.tap("Last review")
    assert app.text() == before
    app.tap("Try another move", "Cancel", "Previous")
    before = app.text()
    app.tap("Another record", "Last review")
    assert app.text() == before
    app.tap("Grade again")
    assert (app.has(".failure"), app.has(".verdict")) == (True, True)


def test_a_token_that_changes_is_asked_for_where_it_is_needed(visit):
    with web_server() as server:
        app = visit("#review", server)
        app.tap("Use an example")
    with web_server(http=server.addresses["http"], security=Security(token=TOKEN)):
        app.press(app.page.get_by_role("button", name="Review"))
        app.type("Token", TOKEN)
        app.tap("Open")
        assert app.text(".verdict h2") == "Blunder: Baron on Bo"
