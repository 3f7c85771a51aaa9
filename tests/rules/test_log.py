import functools
import random
from collections import defaultdict

import pytest

from loveletter.rules import (
    Card,
    Draws,
    Game,
    Holds,
    IncompleteError,
    IsOut,
    Play,
    Plays,
    Round,
    RoundLog,
    RuleError,
    Shows,
    next_events,
)
from loveletter.rules.moves import cards_named
from tests.rules.play import GAMES, label

SMALL_GAMES = [
    Game("classic", 2, (1, 0, 2, 0, 1, 1, 1, 0), 0),
    Game("classic", 3, (0, 2, 2, 0, 1, 0, 0, 1)),
    Game("2019", 2, (0, 0, 0, 0, 2, 1, 2, 1, 0, 0), 0),
    Game("2019", 3, (1, 0, 0, 2, 0, 0, 2, 1, 0, 0)),
    Game("premium", 3, {"Cardinal": 2, "Baroness": 1, "Dowager Queen": 1, "Sycophant": 2}),
    Game("premium", 2, {"Assassin": 1, "Guard": 1, "Princess": 1, "Bishop": 1, "Count": 1}),
    Game("hobbit", 2, {"Ring": 1, "Legolas": 1, "Tauriel": 1, "Kili": 1, "Bilbo": 1}, 0),
    Game("kanai", 2, {"Soldier": 1, "Clown": 1, "Wizard": 1, "General": 1, "Minister": 1}, 0),
    Game("kanai", 3, {"Soldier": 1, "Priestess": 2, "Wizard": 2, "Princess": 1}),
]
START = RoundLog(Game(face_up=0), starter=0)


def can_hit(game, move):
    """Whether it is anything but a guess at a card that the deck lacks. Those only add copies."""
    play = move.move if isinstance(move, Plays) else move
    if not isinstance(play, Play) or play.named is None:
        return True
    return bool(cards_named(game, play).intersection(game.all_cards))


@functools.cache
def every_position(game):
    def walk(round):
        if not round.awaits_card:
            yield round
        moves = [move for move in round.legal_moves if can_hit(game, move)]
        for child in (*map(round.deal, round.chances), *map(round.apply, moves)):
            yield from walk(child)

    return list(walk(Round.undealt(game)))


@pytest.mark.parametrize("game", SMALL_GAMES, ids=label)
def test_the_possible_cards_are_those_of_full_enumeration(game):
    held = defaultdict(set)
    for round in every_position(game):
        if not round.is_returning:
            for rival in range(1, game.players):
                held[round.view(0), rival].update(round.hands[rival][:1])
    for (view, rival), cards in held.items():
        possible = set(view.possible_cards(rival))
        # A view does not count on the mover having outlived their draw.
        assert possible - cards <= (
            {Card.MINISTER, Card.WIZARD, Card.GENERAL} if view.to_move == rival else set()
        )
        assert possible >= cards


@pytest.mark.parametrize("game", SMALL_GAMES, ids=label)
def test_the_offered_events_lead_to_every_real_ending_and_to_no_other(game):
    def endings(log):
        events = next_events(log, 0)
        if not events:
            yield log.view(0)
        for event in events:
            if can_hit(game, event):
                yield from endings(log.then(event))

    real = {round.view(0) for round in every_position(game) if round.is_over}
    assert set(endings(RoundLog(game, starter=0))) == real


@pytest.mark.parametrize("game", [g for g in GAMES if not g.face_up and g.players < 8], ids=label)
def test_following_the_offered_events_ends_the_round_with_nothing_assumed(game):
    rng, log = random.Random(0), RoundLog(game)
    while events := next_events(log, 1):
        log = log.then(rng.choice(events))
    assert log.view(1).winners
    assert not log.notes


def test_anyone_may_start_until_someone_does():
    log = RoundLog(Game(face_up=0)).then(Holds(0, Card.KING))
    assert {event.seat for event in next_events(log, 0)} == {0, 1}
    assert log.then(Plays(1, Card.HANDMAID)).view(0).starter == 1


def test_an_error_carries_the_index_of_its_event_and_leaves_the_log_as_it_was():
    log = START.then(Holds(0, Card.KING), Draws(0, (Card.GUARD,)))
    view = log.view(0)
    with pytest.raises(RuleError, match="second King") as refusal:
        log.then(Plays(0, Card.GUARD, 1, Card.BARON), Plays(1, Card.KING, 0))
    assert refusal.value.index == 3
    assert log.view(0) == view
    assert log.then(Plays(0, Card.KING, 1)).to_move == 1


def test_asking_for_the_position_does_not_close_the_turn():
    log = START.then(Holds(0, Card.KING), Draws(0, (Card.GUARD,)), Plays(0, Card.GUARD, 1, "Baron"))
    assert log.to_move == 1
    assert log.then(IsOut(1)).winners == (0,)


def test_a_view_says_what_the_events_lack():
    look = START.then(Holds(0, Card.KING), Draws(0, (Card.PRIEST,)), Plays(0, Card.PRIEST))
    later = Plays(1, Card.HANDMAID), Draws(0, (Card.GUARD,))
    with pytest.raises(IncompleteError, match="what Bo shows") as refusal:
        look.then(*later).view(0)
    assert refusal.value.index == 2
    assert look.then(Shows(1, Card.BARON), *later).view(0).possible_cards(1) == (Card.BARON,)
    with pytest.raises(IncompleteError, match="which card Bo holds"):
        look.view(1)


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (Holds(2, Card.KING), "no seat 2"),
        (Holds(-1, Card.KING), "no seat -1"),
        (Holds(0, Card.SPY), "has no Spy"),
        (Draws(0, ()), "one card drawn"),
        (Plays(0, Card.PRIEST, 7), "no seat 7"),
        (Plays(0, Card.PRIEST, 1, Card.KING), "names no card"),
        (Plays(0, Card.HANDMAID, 1), "has no target"),
        (Plays(0, Card.PRIEST, 1, nobody_out=True), "only a Guard can miss"),
    ],
)
def test_a_malformed_event_is_refused(event, cause):
    with pytest.raises(RuleError, match=cause):
        START.then(event)


def test_a_round_has_a_bounded_number_of_events():
    look = START.then(Plays(0, Card.PRIEST))
    with pytest.raises(RuleError, match="at most 300 events"):
        look.then(*[Shows(1, Card.KING)] * 1000)
