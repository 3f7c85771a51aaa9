"""The strategy on the pages: the moves' figures, longer thought, ranges and crib sheets."""

import re
from urllib.parse import quote

from playwright.sync_api import expect

from loveletter import Game, crib_sheet
from tests.coach.games import HEADER, THROWN_AWAY
from tests.web.harness import PATIENCE_MS

RANGES = "Every hand, and what a move gives away"
NEAR_THE_GOAL = """edition: 2019
players: me, Bo, Cy
tokens: me 2, Bo 4
starter: Cy
I hold Guard
Cy plays Spy
I draw Guard
"""


def advised(app, action):
    with app.page.expect_response("**/RecommendMove") as answer:
        action()
    app.settled()
    return answer.value.json()


def test_moves_are_ranked_by_the_figure_shown_and_more_thought_can_be_cancelled(visit):
    app = visit()
    advice = advised(app, lambda: app.open(f"#advisor/{quote(NEAR_THE_GOAL)}"))
    assert app.text(".moves thead").endswith("Win Extra Match Value Loss")
    assert "ranked by the match" in app.text()
    shown = app.page.locator(".panel > .moves tbody")
    values = [*map(float, shown.locator("b").all_inner_texts())]
    assert values == sorted(values, reverse=True)
    assert values[0] == round(max(move["valuePp"] for move in advice["moves"]), 1)
    spoken_of = {advice["moves"][place]["text"] for place in advice["explained"]}
    assert {advice["recommended"]["text"], *spoken_of} <= {*shown.locator("th").all_inner_texts()}
    assert advice["tossUp"]
    assert app.text(".recommendation h2").startswith("A toss-up")
    app.check_access()

    before, held = app.text(".moves"), []
    app.page.route("**/RecommendMove", lambda route: held.append(route), times=1)
    app.page.get_by_role("button", name="Think longer").press("Enter")
    expect(app.page.get_by_role("progressbar")).to_be_visible(timeout=PATIENCE_MS)
    with app.page.expect_event("requestfailed"):
        app.tap("Cancel")
    held[0].abort()
    assert app.text(".moves") == before
    assert advised(app, lambda: app.tap("Try again"))["effort"] == 4
    assert "at 4 times the usual effort" in app.text()
    assert app.text(".moves") != before


def test_a_reviewed_move_is_thought_about_longer_and_its_cost_names_its_unit(visit):
    app = visit("#review")
    app.type(
        "Paste a record", NEAR_THE_GOAL.replace("draw Guard", "draw Princess\nI play Princess")
    )
    app.press(app.page.get_by_role("button", name="Review"))
    app.tap("Think longer")
    assert "at 4 times the usual effort" in app.text()
    cost = re.search(r"It costs ([\d.]+).* which counts the match", app.text(".verdict"))
    assert app.text(".moves tr:has(th:text-is('Princess')) td:last-child") == cost[1]


def test_a_range_is_a_grid_in_the_advisor_and_in_a_review(visit):
    app = visit("#advisor/" + quote(HEADER + "Ann holds Baron\nAnn draws Princess"))
    assert not app.has(".longer")
    app.unfold(RANGES)
    app.page.wait_for_selector(".ranges")
    assert app.page.locator(".ranges .grid button").count() == 28 + 3
    assert app.text(".chosen-hand").startswith("Baron and Princess (yours), held 3% of the time")
    app.page.evaluate("() => { document.documentElement.style.fontSize = '150%'; }")
    is_whole = "(all) => all.every((it) => it.scrollWidth <= it.clientWidth)"
    assert app.page.locator(".grid-frame, .grid button").evaluate_all(is_whole)
    app.press(app.page.get_by_role("button", name="King and Countess"))
    assert app.text(".chosen-hand").endswith("mix: Countess 100%.")
    app.choose("After", "Princess")
    assert "never makes this move" in app.text(".ranges")
    app.check_access()

    app.open("#review").type("Paste a record", THROWN_AWAY)
    app.press(app.page.get_by_role("button", name="Review"))
    assert app.text(".chosen-hand").startswith("Guard and Baron (yours)")
    assert app.text(".ranges option:checked") == "Baron on Bo"


def test_the_book_has_a_range_and_leads_to_a_sheet_that_prints_on_one_page(visit):
    app = visit("#book")
    app.choose("Game", "2019, 4 players (21 cards)")
    app.unfold(RANGES)
    app.page.wait_for_selector(".ranges")
    assert "stored mixes" in app.text(".ranges")
    assert not app.has(".own")
    app.tap("Crib sheet")
    rules = crib_sheet(Game("2019", 4)).rules
    assert app.text(".crib ol") == " ".join(f"{rule.text} {rule.cost}" for rule in rules)
    app.check_access()
    assert len(re.findall(rb"/Type /Page\b", app.page.pdf(format="A4"))) == 1
