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


def test_premiums_book_lists_the_hands_of_one_card(visit):
    app = visit("#book")
    app.choose("Game", "Premium (32 cards), 5 players")
    app.choose("One of your cards", "Bishop (9)")
    app.choose("Seat 2: tokens", "3")
    assert app.page.locator(".hands button").count() == 16
    shares = [int(text.strip("%")) for text in app.page.locator("output").all_inner_texts()]
    assert shares[1] > 2 * shares[0]
