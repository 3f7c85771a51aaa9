"""What each player learns from the cards of the later editions, and what those cards pay."""

import pickle
import random
from itertools import islice

import pytest

from loveletter.rules import (
    Answer,
    Card,
    Discards,
    Draws,
    Game,
    Holds,
    IncompleteError,
    IsOut,
    Keeps,
    Match,
    Play,
    Plays,
    Round,
    RoundLog,
    RuleError,
    Turn,
    Wins,
    sample_rounds,
)
from loveletter.rules.facts import Saw, Token
from tests.rules.play import played

C = Card
PREMIUM = Game("premium", 5)
ANN, BO, CY, DI, ED = range(5)


def premium(anns_card, *steps, tokens=None):
    """Ann holds this card, and has drawn a Count. The others hold cards that are all different."""
    deal = (anns_card, C.PRINCESS, C.KING, C.ASSASSIN, C.JESTER, C.COUNT)
    return played(PREMIUM, *deal, *steps, tokens=tokens)


def knows(round, seat):
    """The rivals' cards of which `seat` is sure."""
    view = round.view(seat)
    cards = {other: view.possible_cards(other) for other in range(round.game.players)}
    return {other: held[0] for other, held in cards.items() if other != seat and len(held) == 1}


def named_to(round, seat):
    """The cards in what `seat` is shown, leaving out the public lists of what a card may be."""
    view = round.view(seat)
    cards = [getattr(fact, name, None) for t in view.turns for fact in t.facts for name in _CARDS]
    told = f"{view.events()} {view.hand} {[turn[:4] for turn in view.turns]}"
    return {card for card in Card if f"{card!r}" in told.replace("BARONESS", "") or card in cards}


_CARDS = ("card", "gave", "got")


def test_a_baroness_shows_both_cards_to_her_player_alone():
    round = premium(C.BARONESS, Play(C.BARONESS, BO, second=CY), C.GUARD)
    assert knows(round, ANN) == {BO: C.PRINCESS, CY: C.KING}
    assert knows(round, BO) == knows(round, CY) == knows(round, DI) == {}
    assert C.KING not in named_to(round, BO)
    assert not {C.KING, C.PRINCESS} & named_to(round, DI)


def test_views_differ_when_only_the_second_card_seen_does():
    deals = [(C.BARONESS, C.PRINCESS, card, C.ASSASSIN, C.JESTER) for card in (C.KING, C.PRIEST)]
    one, other = (played(PREMIUM, *d, C.COUNT, Play(C.BARONESS, BO, second=CY)) for d in deals)
    assert one.view(ANN) != other.view(ANN)
    assert repr(one.view(ANN)) != repr(other.view(ANN))
    assert one.view(BO) == other.view(BO)
    assert pickle.loads(pickle.dumps(one.view(ANN))) == one.view(ANN)


def test_a_cardinals_traders_know_both_cards_and_its_player_sees_one_after_the_trade():
    round = premium(C.CARDINAL, Play(C.CARDINAL, BO, second=CY, look=CY), C.GUARD)
    assert knows(round, ANN) == {CY: C.PRINCESS}
    assert knows(round, BO) == {CY: C.PRINCESS}
    assert knows(round, CY) == {BO: C.KING}
    assert knows(round, DI) == {}
    assert C.KING not in named_to(round, ANN)
    assert not {C.KING, C.PRINCESS} & named_to(round, DI)


def test_a_card_seen_is_followed_through_a_cardinal_and_forgotten_when_it_can_have_gone():
    round = premium(C.BARONESS, Play(C.BARONESS, CY), C.CARDINAL)
    round = round.apply(Play(C.CARDINAL, CY, second=ED, look=ED)).deal(C.HANDMAID)
    assert knows(round, ANN) == {ED: C.KING}
    round = round.apply(Play(C.HANDMAID)).deal(C.PRINCE).apply(Play(C.PRINCE, ED)).deal(C.GUARD)
    assert knows(round, ANN) == {}


def test_the_dowager_queen_shows_each_the_others_card_and_a_tie_need_not_be_the_same_card():
    deal = (C.DOWAGER_QUEEN, C.PRINCE, C.KING, C.ASSASSIN, C.JESTER, C.COUNT)
    round = played(PREMIUM, *deal, Play(C.DOWAGER_QUEEN, BO), C.GUARD)
    assert (round.out, knows(round, ANN), knows(round, BO)) == (
        set(),
        {BO: C.PRINCE},
        {ANN: C.COUNT},
    )
    assert not {C.PRINCE, C.COUNT} & named_to(round, CY)
    assert C.PRINCESS not in round.view(CY).possible_cards(ANN)


def test_a_guards_miss_rules_out_the_assassin_and_a_bishops_does_not():
    guard = premium(C.GUARD, Play(C.GUARD, CY, number=5)).view(BO).possible_cards(CY)
    bishop = premium(C.BISHOP, Play(C.BISHOP, CY, number=5)).view(BO).possible_cards(CY)
    assert not {C.PRINCE, C.COUNT} & {*guard, *bishop}
    assert (C.ASSASSIN in guard, C.ASSASSIN in bishop) == (False, True)


def test_a_bishops_hit_tells_the_value_but_not_the_card_until_it_is_discarded():
    round = premium(C.BISHOP, Play(C.BISHOP, CY, number=6))
    assert (round.to_move, round.tokens_won) == (CY, (1, 0, 0, 0, 0))
    kept = round.apply(Answer(discards=False)).deal(C.GUARD)
    assert kept.view(DI).possible_cards(CY) == (C.KING, C.CONSTABLE)
    assert C.KING not in named_to(kept, DI)
    redrawn = round.apply(Answer(discards=True)).deal(C.PRIEST).deal(C.GUARD)
    assert (redrawn.to_move, redrawn.discards[CY]) == (BO, (C.KING,))
    assert C.PRIEST in named_to(redrawn, CY) - named_to(redrawn, ANN)


def test_the_assassins_holder_draws_a_card_that_nobody_else_sees():
    round = premium(C.GUARD, Play(C.GUARD, DI, number=0), C.PRIEST, C.GUARD)
    assert (round.out, round.hands[DI]) == ({ANN}, (C.PRIEST,))
    assert C.PRIEST not in named_to(round, BO)


def test_a_log_takes_an_untold_bishop_for_a_miss_and_an_untold_answer_for_a_keep():
    start = RoundLog(PREMIUM).then(Holds(ED, C.JESTER))
    missed = start.then(Plays(ANN, C.BISHOP, CY, number=6))
    assert (missed.to_move, missed.tokens_after[ANN]) == (BO, 0)
    hit = start.then(Plays(ANN, C.BISHOP, CY, C.KING, hit=True))
    assert (hit.to_move, hit.tokens_after[ANN]) == (CY, 1)
    next_play = Plays(BO, C.HANDMAID)
    assert hit.then(next_play).view(ED) == missed.then(Keeps(CY), next_play).view(ED)
    with pytest.raises(RuleError, match="named 6, so nobody discards a Priest"):
        hit.then(Discards(CY, C.PRIEST))


def test_a_constables_winning_token_ends_the_match_before_the_assassins_redraw():
    round = premium(C.CONSTABLE, Play(C.CONSTABLE), tokens=(3, 0, 0, 0, 0))
    for card in (C.HANDMAID, C.HANDMAID, C.COUNT):
        round = round.deal(card).apply(Play(card))
    round = round.deal(C.COUNTESS).apply(Play(C.COUNTESS))
    round = round.deal(C.GUARD).apply(Play(C.GUARD, DI, number=2))
    assert (round.is_over, round.winners) == (True, ())
    assert round.awards == (Token(ANN, C.CONSTABLE),)
    log = RoundLog.of(round.view(DI))
    assert (log.view(DI), log.match_winners) == (round.view(DI), (ANN,))
    with pytest.raises(RuleError, match="match is over"):
        log.then(Wins(BO))


@pytest.mark.parametrize(("named", "tokens"), [(C.BANE, (2, 0)), (C.ROBIN, (1, 0))])
def test_batmans_hit_earns_a_token_unless_it_names_robin(named, tokens):
    round = played(Game("batman", face_up=0), C.BATMAN, named, C.JOKER, Play(C.BATMAN, BO, named))
    assert round.tokens_won == tokens


def test_the_minister_puts_its_holder_out_at_the_draw_with_no_move():
    game = Game("kanai", 3)
    round = played(game, C.MINISTER, C.SOLDIER, C.CLOWN, C.WIZARD, C.KNIGHT)
    assert (round.to_move, round.moves) == (BO, ())
    assert round.discards[ANN] == (C.MINISTER, C.WIZARD)
    assert IsOut(ANN, C.MINISTER, C.WIZARD) in round.view(BO).events()
    assert next(sample_rounds(round.view(BO), 0)).view(BO) == round.view(BO)
    drawn = RoundLog(game).then(Holds(ANN, C.MINISTER), Draws(ANN, (C.WIZARD,)))
    assert drawn.out == drawn.then(IsOut(ANN, C.WIZARD, C.MINISTER)).out == {ANN}
    with pytest.raises(RuleError, match="plays nothing"):
        drawn.then(Plays(ANN, C.MINISTER))
    with pytest.raises(RuleError, match="too low"):
        RoundLog(game).then(IsOut(ANN, C.MINISTER, C.PRIESTESS))


def test_eight_seats_keep_the_true_card_possible():
    round = Round.shuffled(Game("premium", 8), 3)
    rng = random.Random(3)
    while not round.is_over:
        view = round.view(0)
        assert all(round.hands[s][0] in view.possible_cards(s) for s in (6, 7) if round.hands[s])
        round = round.apply(rng.choice(round.legal_moves))


def test_a_guard_that_cannot_miss_needs_its_outcome_if_it_may_have_met_the_assassin():
    game = Game("premium", 3, {"Guard": 2, "Assassin": 1, "Priest": 3})
    log = RoundLog(game).then(Holds(ANN, C.GUARD), Draws(ANN, (C.GUARD,)))
    with pytest.raises(IncompleteError, match="who is out"):
        log.then(Plays(ANN, C.GUARD, BO, number=2)).view(ANN)


def test_players_who_reach_the_goal_together_play_off_in_premium_alone():
    tied = Match(PREMIUM, ("Ann", "Bo", "Cy", "Di", "Ed"), (4, 0, 4, 0, 0))
    round = tied.play_off(0)
    assert (round.names, sum(round.game.deck), round.face_up) == (("Ann", "Cy"), 32, ())
    assert Match(Game("2019"), ("Ann", "Bo"), (6, 6)).play_off() is None


def test_a_turn_is_its_facts():
    (turn,) = played(Game(face_up=0), C.PRIEST, C.KING, C.BARON, Play(C.PRIEST, BO)).turns
    assert turn == Turn(ANN, Play(C.PRIEST, BO), C.BARON, C.BARON, (Saw(ANN, BO, C.KING),))
    assert (turn.out, turn.extra) == (None, ())


def test_sampled_rounds_give_a_forgotten_number_that_would_have_missed():
    told = Holds(BO, C.KING), Plays(ANN, C.GUARD, BO, nobody_out=True), Draws(BO, (C.GUARD,))
    rounds = islice(sample_rounds(RoundLog(PREMIUM).then(*told).view(BO), 0), 60)
    assert {round.moves[0].number for round in rounds} == {0, 2, 3, 4, 5, 7, 8, 9}
