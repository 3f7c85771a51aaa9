from itertools import islice

from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.profiles.games import SavedGames
from loveletter.rules import Card, Game
from tests.coach.test_matches import played_out
from tests.web.harness import coach, fetch


def matches(game):
    return (BotMatch.start(game, rivals="uniform", seed=seed) for seed in range(200))


def test_every_card_has_a_face_and_a_colour(web):
    faces, colours = (fetch(web, "GET", path)[1] for path in ("/faces.svg", "/game.css"))
    assert [card for card in Card if f'id="CARD_{card.name}"' not in faces] == []
    assert [card for card in Card if f'[data-card="CARD_{card.name}"]' not in colours] == []


def test_eight_players_fit_on_a_phone_and_a_cardinal_takes_four_taps(visit):
    match = next(
        m
        for m in matches(Game("premium", 8))
        if Card.CARDINAL in m.view.hand and m.view.marked is None
    )
    SavedGames().save("eight", match)
    one, other = (match.view.names[seat] for seat in match.view.board.rivals[:2])
    app = visit("#play/eight")
    assert app.page.locator(".seats li").count() == 8
    app.choose("Tutor", "Off")
    app.tap("Cardinal", other, one)
    app.check_access()
    app.tap(other)
    assert f"You play Cardinal on {one} and {other} looking at {other}" in app.text(".story")


def test_house_rules_reach_the_match(visit):
    app = visit("#play")
    app.unfold("House rules")
    app.choose("Tokens to win", "2")
    app.tap("Deal", "Rules")
    assert "2 tokens win the match" in app.text("dialog")


def test_a_match_is_not_won_until_its_play_off_is(web):
    played = ([*played_out(match)] for match in matches(Game("premium", 5, goal=1)))
    stops = next(each for each in played if each[-1].is_play_off and each[-1].tokens[0])
    tied, dealt = islice((stop for stop in stops if stop.views[-1].is_over and any(stop.tokens)), 2)
    scenes = []
    for stop in (tied, dealt, stops[-1]):
        SavedGames().delete("tied")
        SavedGames().save("tied", stop)
        scenes.append(coach(web, "GetMatch", id="tied")["match"]["scene"])
    assert scenes[0]["result"].endswith("go to a play-off")
    assert [scene["isPlayOff"] for scene in scenes] == [False, True, True]
    champions = [sum(player["wonMatch"] for player in scenes[at]["players"]) for at in (0, 2)]
    assert champions == [0, 1]
    assert scenes[2]["result"].endswith("won the play-off and the match")


def test_a_play_off_among_bots_has_one_winner_and_no_story_of_another_round(web):
    ends = ([*played_out(match)][-1] for match in matches(Game("premium", 5, goal=1)))
    match = next(each for each in ends if each.is_play_off and not each.tokens[0])
    SavedGames().save("tied", match)
    (winner,) = (match.views[0].names[seat] for seat in match.winners)
    assert coach(web, "ListGames", matches=True)["games"][0]["state"] == f"{winner} won the match"
    assert "out of your sight" in coach(web, "GetMatch", id="tied")["match"]["scene"]["ending"]


def test_the_story_says_that_a_card_did_nothing_and_where_a_chancellors_cards_go(web):
    lines = [
        "edition: 2019\nface up: Guard, Guard, Guard\nstarter: Bo\nI hold King",
        "Bo plays Handmaid\nI draw Priest\nI play Priest\nBo plays Chancellor",
        "I draw Chancellor\nI play Chancellor\nI draw Spy, Baron\nI return Baron, Spy",
    ]
    asides = coach(web, "FollowGame", recordText="\n".join(lines))["scene"]["asides"]
    assert "it did nothing, as it had no target" in asides
    assert "2 cards drawn, and 2 put under the deck" in asides
    assert asides[-1] == "under the deck, with the Spy at the very bottom"


def test_the_rules_name_their_edition_and_premium_for_few_is_called_a_house_rule(visit):
    app = visit("#play")
    app.choose("Game", "Premium, 3 players (32 cards, a house rule)")
    assert "this box plays Classic" in app.text(".warning")
    app.tap("Rules")
    assert app.text("dialog h3") == "Premium for 3 players"
    assert "The Sycophant's mark limits whom" in app.text("dialog")


def test_the_hobbits_grid_tells_its_two_threes_apart(visit):
    app = visit("#book")
    app.choose("Game", "The Hobbit, 3 players (17 cards)")
    assert {"3L", "3T"} <= {*app.page.locator(".grid tbody th").all_inner_texts()}


def test_premiums_book_lists_the_hands_of_one_card(visit):
    app = visit("#book")
    app.choose("Game", "Premium, 5 players (32 cards)")
    app.choose("One of your cards", "Bishop (9)")
    app.choose("Seat 2: tokens", "3")
    assert app.page.locator(".hands button").count() == 16
    assert app.page.locator(".hands button > b").first.bounding_box()["height"] < 30
    shares = [int(text.strip("%")) for text in app.page.locator("output").all_inner_texts()]
    assert shares[1] > 2 * shares[0]
    app.unfold("Every hand, and what a move gives away")
    app.choose("Hands", "All with Guard")
    assert app.page.locator(".tiles button").count() == 17
    assert app.text(".tiles button") == "Guard + Guard play Guard 6%"
    app.check_access()
