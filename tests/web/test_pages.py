"""Each page in a real browser."""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import quote

from loveletter import read_record
from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.profiles.folders import find_profile
from loveletter.coach.profiles.games import SavedGames
from loveletter.rules import Card, Game, Play
from loveletter_server.runtime.settings import Security
from tests.server.harness import TOKEN, later_round
from tests.web.harness import fetch, web_server

SET_UP = (Card.GUARD, Card.PRIEST, Card.HANDMAID)
BLUNDER = """face up: Guard, Priest, Handmaid
Ann holds Priest
Ann draws Guard
Ann plays Priest on Bo
Bo shows King
Bo plays Guard on Ann naming Baron
Ann draws Baron
Ann plays Baron on Bo
"""


def linked(record):
    return f"#advisor/{quote(record)}"


def exported(app):
    with app.page.expect_download() as download:
        app.tap("Export")
    return Path(download.value.path()).read_text()


def test_the_advisor_follows_a_game_and_advises(visit):
    app = visit()
    app.check_access()
    app.tap("Guard", "Priest", "Handmaid", "Start", "Priest", "Guard")
    app.tap("Priest", "King", "Guard", "Baron", "Baron")
    assert app.text(".recommendation h2").endswith("Guard on Rival naming King")
    assert "knocks Rival out for certain" in app.text(".recommendation")
    assert "Rival By their play By counting 6King 100% 100%" in app.text()
    app.check_access()
    app.tap("Undo")
    assert app.text(".question h2") == "Which card did you draw?"
    app.reload().tap("Baron", "Play it")
    assert "You won the round" in app.text()
    app.tap("Princess", "King", "Countess")
    assert app.text(".question") == (
        "Which card were you dealt? 1 Guard 2 Priest 3 Baron 4 Handmaid 5 Prince"
    )
    app.tap("Rules")
    assert "See a rival's card." in app.text("dialog")
    app.check_access()


def test_the_advisor_works_by_keyboard_alone(visit):
    app = visit(linked("players: me, Bo, Cy\nI hold Handmaid\nI draw Guard\nI play Handmaid"))
    for heading in ("Naming which card?", "What happened?", "What did Cy play?"):
        app.page.keyboard.press("Tab")
        app.page.keyboard.press("Enter")
        assert app.text(":focus") == heading
    assert app.text("[role=status]") == "Bo plays Guard on Cy naming Priest: miss"


def test_a_chancellors_return_is_advised(visit):
    app = visit(linked("edition: 2019\nplayers: me, Bo, Cy\nI hold Chancellor\nI draw Spy"))
    app.tap("Chancellor", "King", "Guard")
    assert re.search(r"(The advice|One good move) return \w+, \w+$", app.text(".recommendation h2"))
    assert "sampled" in app.text()
    app.tap("King", "Spy")
    assert "You return King, Spy" in app.text()


def test_a_record_travels_by_link_clipboard_and_file(visit):
    record = BLUNDER.removesuffix("Ann plays Baron on Bo\n")
    app = visit()
    app.unfold("Paste a record")
    app.type("A game so far", record)
    app.tap("Follow this record")
    app.unfold("Record and sharing")
    app.tap("Copy record")
    copied = app.page.evaluate("() => navigator.clipboard.readText()")
    assert read_record(copied).view() == read_record(record).view()
    # Over plain HTTP a phone's browser offers no clipboard.
    app.page.evaluate("() => { self.board = navigator.clipboard; }")
    app.page.evaluate("() => { delete Navigator.prototype.clipboard; }")
    app.page.get_by_role("button", name="Copy link").press("Enter")
    other = visit(app.page.evaluate("() => board.readText()").removeprefix(app.url))
    other.tap("New game")
    assert exported(other) == copied


def test_errors_appear_beside_their_cause_and_names_stay_text(visit):
    app = visit(linked("face up: none\nAnn holds barron"))
    assert app.text("details .error").startswith("Line 2: 'barron' is not a card")
    app.tap("Start")
    assert app.text(".row + .failure") == "This game has 3 cards face up, not 0"
    name = "<img src=x onerror=a()>&amp" + "W" * 13
    app.unfold("Players' names")
    app.type("Player 2", name)
    app.choose("Who goes first?", name)
    app.tap(*SET_UP, "Start", "King")
    assert app.text(".question h2") == f"What did {name} play?"
    assert not app.has("main img")
    app.check_access()


def test_the_tutor_stops_a_blunder_and_a_review_is_one_tap_away(visit):
    matches = (BotMatch.start(Game(), face_up=SET_UP, seed=seed) for seed in range(1000))
    match = next(m for m in matches if m.view.hand == (Card.HANDMAID, Card.PRINCESS))
    SavedGames().save(name := "tutor", match)
    app = visit(f"#play/{name}")
    app.tap("Princess")
    assert app.text(".verdict") == "Tutor: Princess is a blunder"
    app.tap("Why?")
    assert "puts you out" in app.text(".verdict")
    app.check_access()
    app.tap("Take it back", "Hint")
    assert app.text(".recommendation h2").endswith("Handmaid")
    app.check_access()
    app.tap("Princess", "Play it anyway")
    assert "Ann won the round You went out through your own Princess" in app.text()
    app.tap("Review this round")
    assert app.text(".verdict h2") == "Blunder: Princess"
    app.tap("Back to the match", "Next round")
    assert "Round 2" in app.text()
    assert match.play(Play(Card.PRINCESS)).next_round() == SavedGames().load(name)


def test_the_advice_settings_change_the_answer_and_are_kept(visit):
    app = visit(linked(BLUNDER.partition("Ann plays")[0]))
    assert "experts who play like the solver. Certified" in app.text(".recommendation")
    app.unfold("Advice settings")
    app.choose("Take my rivals to be", "Ordinary people")
    assert "ordinary people. Not certified" in app.text(".recommendation")
    assert app.page.evaluate("scrollY") > app.page.viewport_size["height"]
    app.choose("Think ahead", "No: play as the solver learnt")
    assert "ordinary people. Certified" in app.reload().text(".recommendation")
    app.open("#review").tap("Use an example")
    app.press(app.page.get_by_role("button", name="Review"))
    assert "ordinary people. Certified" in app.text(".verdict")


def test_a_hint_the_tutor_and_one_rounds_review_agree(visit):
    match = later_round(Game(players=3))
    SavedGames().save("later", match)
    app = visit("#play/later")
    app.tap("Hint")
    assert "card-counting bots" in app.text(".recommendation")
    assert "Match Value Loss" in app.text("table")
    app.unfold("Advice settings")
    app.choose("Take my rivals to be", "Ordinary people")
    app.tap("Hint")
    beliefs = app.text(".panel:has-text('What they hold')")
    app.check_access()
    app.tap("Princess")
    assert "ordinary people" in app.text(".verdict + .note")
    app.tap("Play it anyway", "Review this round")
    assert app.text("h2") == f"Round {len(match.views)}"
    assert "Move 1 of 1" in app.text()
    assert app.reload().text(".panel:has-text('What they hold')") == beliefs
    app.unfold("Advice settings")
    app.choose("Take my rivals to be", "Choose for me")
    assert "card-counting bots" in app.text(".verdict")


def test_only_an_error_has_a_better_move_and_a_hurried_verdict_says_so(visit):
    draw = """async (decision) => document.querySelector("main")
        .replaceChildren((await import("./parts/advice.js")).verdict(decision))"""
    decision = {
        "recommended": {"text": "Guard", "lossPp": 0},
        "rivals": "RIVALS_PEOPLE",
        "rankedBy": "RANKED_BY_ROUND",
        "explanation": "",
    }
    app = visit()
    for grade, loss, told in [
        ("GOOD", 0, "Good: Baron The advice: Guard"),
        ("UNCLEAR", 3, "3.0 points of win chance. The advice: Guard"),
        ("MISTAKE", 5, "5.0 points of win chance. Better: Guard"),
    ]:
        played = {"grade": f"GRADE_{grade}", "played": {"text": "Baron", "lossPp": loss}}
        app.page.evaluate(draw, decision | played | {"cutShort": grade == "UNCLEAR"})
        assert told in app.text()
        assert ("Cut short" in app.text()) == (grade == "UNCLEAR")


def test_a_match_outlasts_a_reload_and_a_restart_and_is_played_to_its_end(visit):
    with web_server() as server:
        app = visit("#play", server)
        app.check_access()
        app.choose("Game", "2019, 6 players (21 cards)")
        app.unfold("House rules")
        app.choose("Tokens to win", "2")
        app.choose("Against", "Level 3: A card counter")
        app.choose("Tutor", "Off")
        app.tap("Deal")
        before = app.text()
        assert app.reload().text() == before
    app.press(app.page.locator(".panel button").first)
    while not app.has(".error"):
        app.tap_first_choice()
    assert "cannot be reached" in app.text(".error")
    with web_server(http=server.addresses["http"]):
        assert app.reload().text() == before
        while "won the match" not in app.text():
            app.tap_first_choice() if app.has(".question") else app.tap("Next round")
        over = app.page.url
        app.tap("Play again")
        assert app.page.url != over
        app.tap("All matches")
        assert app.text(".saved li").startswith("In round 1: You 0, Ann 0")
        assert "Against a card counter · 2019, 6 players (21 cards)" in app.text(".saved li")
        app.page.once("dialog", lambda dialog: dialog.accept())
        app.press(app.page.get_by_role("button", name="Remove").first)
        assert len(SavedGames().all()) == 1
        assert read_record(exported(app)).rounds[-1].match_winners


def test_a_review_steps_through_a_record_and_tries_other_moves(visit):
    app = visit("#review")
    app.type("Paste a record", BLUNDER.replace("shows King", "shows Kong"))
    app.press(app.page.get_by_role("button", name="Review"))
    assert app.text(".error").startswith("Line 5")
    app.check_access()
    app.type("Paste a record", BLUNDER)
    app.press(app.page.get_by_role("button", name="Review"))
    assert app.text(".verdict h2") == "Blunder: Baron on Bo"
    assert app.page.locator(".dot text").all_text_contents() == ["", "??"]
    app.check_access()
    app.tap("Try another move", "Guard", "King")
    assert app.text("div:has(> .verdict) + div .verdict h2") == "Best: Guard on Bo naming King"
    app.tap("Previous")
    assert app.text(".verdict h2").endswith("Priest on Bo")
    assert app.reload().text(".verdict h2").endswith("Priest on Bo")
    app.tap("Play on from here")
    assert app.text(".question") == "What do you play? 1 Guard 2 Priest"


def test_of_dropped_files_the_good_are_reviewed_and_the_bad_are_noted(visit):
    app = visit("#review")
    drop = """(panel, files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, bytes] of files)
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        panel.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    text = BLUNDER.replace("Ann", "Zoë")
    files = [(f"{name}.txt", [*text.encode(name)]) for name in ("utf-8-sig", "utf-16", "cp1252")]
    bad = [("bad.txt", [*b"face up: 1\n"]), ("huge.txt", [32] * 300_000)]
    app.page.locator("header").evaluate(drop, [bad[0], *files, files[0], bad[1]])
    app.page.wait_for_selector(".verdict")
    assert re.search(r"Zoë [\d.]+ \d of 8", app.text())
    assert "utf-8-sig.txt (2), round 1, line 8" in app.text(".choices.list")
    assert app.page.locator(".warning").count() == 3
    assert "cp1252.txt: this is not Unicode" in app.text()
    assert "huge.txt is left out. A record is at most 256 KiB" in app.text()
    assert "bad.txt is left out. Line 1" in app.reload().text()
    app.tap("Another record")
    app.unfold("bad.txt")
    app.type("The text of bad.txt", text)
    assert app.page.get_by_label("Paste a record").input_value() == ""
    app.tap("Grade these again")
    assert re.search(r"Zoë [\d.]+ \d of 10", app.text())


def test_a_drill_is_graded_and_counted(visit):
    app = visit("#train")
    app.choose("Theme", "With the Baron in hand")
    assert "Baron" in app.text(".seats li:has-text('(you)') .note")
    app.check_access()
    while not app.has(".verdict"):
        app.tap_first_choice()
    right = 1 - find_profile().drills().total.errors
    assert f"With the Baron in hand {right} of 1" in app.text()
    app.check_access()
    app.tap("Next drill")
    assert app.has(".question")


def test_the_book_shows_each_hand_and_follows_it(visit):
    app = visit("#book")
    app.tap("Remove Baron", "Handmaid")
    assert app.page.locator(".grid button").count() == 28 + 3
    assert re.search(r"Nobody can win more than 5[01]\.\d\d%", app.text())
    app.choose("Next to start: tokens", "6")
    assert re.search(r"9\d%", app.text("output"))
    app.unfold("Every score")
    app.check_access()
    app.press(app.page.get_by_role("button", name="Baron and Princess: play Baron 100%"))
    app.tap("Play it", "King")
    assert "You won the round" in app.text()
    app.unfold("House rules")
    app.choose("Tokens to win", "3")
    app.press(app.page.get_by_role("button", name="Baron and Princess"))
    assert app.page.get_by_label("0 of 3 tokens").count() == 2


def test_the_book_of_a_sampled_game_says_so(visit):
    app = visit("#book")
    app.choose("Game", "2019, 2 players (21 cards)")
    assert "no guarantee" in app.text()
    assert "Sampled, with standard errors" in app.text()
    app.check_access()


def test_large_text_keeps_the_tabs_apart_and_the_profiles_name_whole(visit):
    app = visit(linked(BLUNDER.partition("Ann plays")[0]))
    app.page.evaluate("() => { document.documentElement.style.fontSize = '150%'; }")
    room = """(link) => {
        const words = new Range();
        words.selectNodeContents(link);
        return link.clientWidth - words.getBoundingClientRect().width;
    }"""
    assert all(link.evaluate(room) >= 8 for link in app.page.locator("header a").all())


def test_the_styles_do_without_what_safari_16_lacks(web):
    assert not any("light-dark(" in fetch(web, "GET", f"/{it}.css")[1] for it in ("base", "game"))


def test_the_page_asks_for_the_servers_token(visit, small_tables):
    with web_server(small_tables, security=Security(token=TOKEN)) as server:
        app = visit(server=server)
        app.type("Token", "wrong")
        app.tap("Open")
        assert "token" in app.text(".error")
        app.type("Token", TOKEN)
        app.tap("Open")
        assert app.reload().text("h1") == "What should I play?"


def test_what_version_1_stored_still_opens(visit, home):
    stored = json.loads((Path(__file__).parent / "samples/storage-1.json").read_text())
    app = visit()
    shutil.rmtree(home)
    store = """(all) => {
        localStorage.clear();
        all.forEach(([key, value]) => localStorage.setItem(key, JSON.stringify(value)));
    }"""
    app.page.evaluate(store, [*stored.items()])
    assert app.reload().text(".question h2") == "What did Ann play?"
    assert app.open("#review").text(".verdict h2") == "Blunder: Princess"
    app.open("#play")
    assert app.text("option:checked") == "Classic, 3 players (16 cards)"
    assert app.page.get_by_label("Tutor").input_value() == "GRADE_BLUNDER"
    app.open("#advisor?new=1")
    saved = SavedGames()
    for game in stored["loveletter.1.matches"] + stored["loveletter.1.followed"]:
        assert saved.find(game["id"]).record.view() == read_record(game["record"]).view()
    assert app.page.locator(".saved li").count() == 2
