"""Every edition and house rule, on decks in which its own cards keep coming up."""

import pickle
import random

import pyspiel
import pytest
from open_spiel.python.observation import make_observation

from loveletter.openspiel import load
from loveletter.openspiel.bots import from_openspiel, to_openspiel_bot
from loveletter.rules import EDITIONS, Answer, Card, Game, Play, Round, RuleError, Snapshot
from tests.rules.play import label, random_rounds

PAIRS = Game("premium", 3, {"Cardinal": 3, "Baroness": 2, "Sycophant": 1, "Jester": 1, "King": 1})
HITS = Game("premium", 3, {"Assassin": 1, "Guard": 2, "Constable": 2, "Princess": 1, "Bishop": 3})
DENSE = [
    PAIRS,
    HITS,
    Game("hobbit", 2, {"Ring": 1, "Legolas": 2, "Tauriel": 2, "Kili": 1, "Bilbo": 1}, 0, "nobody"),
    Game("batman", 3, {"Batman": 4, "Robin": 2, "Joker": 2}, goal=1),
    Game("kanai", 3, {"Knight": 2, "Wizard": 2, "General": 1, "Minister": 2, "Princess": 1}),
    Game("kanai", 3, {"Soldier": 2, "Priestess": 4, "Wizard": 2, "Princess": 1}),
]
RECALL = pyspiel.IIGObservationType(perfect_recall=True)
PUBLIC = pyspiel.IIGObservationType(perfect_recall=True, private_info=pyspiel.PrivateInfoType.NONE)


def states_of(game, count):
    """Every state of some random rounds."""
    rng = random.Random(0)
    for _ in range(count):
        state = game.new_initial_state()
        while not state.is_terminal():
            yield state
            state = state.child(rng.choice(state.legal_actions()))
        yield state


def past_of(state, player):
    """The player's information state and action at each of their decisions."""
    replay, past = state.get_game().new_initial_state(), []
    for action in state.history():
        if replay.current_player() == player:
            past.append((replay.information_state_string(), action))
        replay.apply_action(action)
    return past


def sight(observer, state, player):
    observer.set_from(state, player)
    return observer.string_from(state, player), observer.tensor.tobytes()


@pytest.mark.parametrize("rules", DENSE, ids=label)
def test_random_sim_test_passes(rules):
    pyspiel.random_sim_test(load(rules), num_sims=4, serialize=True, verbose=False)


@pytest.mark.parametrize("rules", DENSE, ids=label)
def test_strings_and_tensors_tell_states_apart_exactly_when_views_do(rules):
    game, seen = load(rules), set()
    observer = make_observation(game, RECALL)
    for parent in states_of(game, 12):
        for state in map(parent.child, parent.legal_actions()):
            for player in range(rules.players) if not state.is_chance_node() else ():
                seen.add((state.round.view(player), *sight(observer, state, player)))
    assert [len(set(column)) for column in zip(*seen, strict=True)] == [len(seen)] * 3


@pytest.mark.parametrize("rules", DENSE, ids=label)
def test_states_that_a_player_cannot_tell_apart_have_one_past_and_look_alike(rules):
    game, rng, changed = load(rules), random.Random(0), 0
    own, table, public = (make_observation(game, kind) for kind in (RECALL, None, PUBLIC))
    for state in states_of(game, 10):
        for player in range(rules.players) if state.current_player() >= 0 else ():
            other = state.resample_from_infostate(player, rng.random)
            changed += other.round.hands != state.round.hands
            assert past_of(other, player) == past_of(state, player)
            for observer in (own, table, public):
                assert sight(observer, other, player) == sight(observer, state, player)
    assert changed > 10


def test_a_cardinals_trade_shows_to_the_traders_and_its_look_to_its_player():
    game = load(Game("premium", 4))
    round = Round.undealt(game.rules)
    for card in (Card.CARDINAL, Card.KING, Card.COUNT, Card.GUARD, Card.GUARD):
        round = round.deal(card)
    state = game.state_of(round.apply(Play(Card.CARDINAL, 1, second=2, look=2)))
    observer, found = make_observation(game, RECALL), []
    for player in range(4):
        observer.set_from(state, player)
        pieces = (observer.dict[name][0] for name in ("pair_seen", "pair_traded"))
        found.append([[game.rules.cards[i] for i in piece.nonzero()[1]] for piece in pieces])
    trade = [Card.KING, Card.COUNT]
    assert found == [[[Card.KING], []], [[], trade], [[Card.KING], trade], [[], []]]


@pytest.mark.parametrize("rules", [HITS, Game("batman", 3, DENSE[3].deck)], ids=label)
def test_a_token_in_mid_round_counts_only_at_the_end(rules):
    game, paid_early = load(rules), 0
    for state in states_of(game, 60):
        if state.is_terminal():
            assert state.returns() == list(state.round.returns)
            assert game.min_utility() <= min(state.returns())
            assert max(state.returns()) <= game.max_utility()
        else:
            paid_early += any(state.round.tokens_won)
            assert not any(state.returns())
    assert paid_early


@pytest.mark.parametrize("edition", EDITIONS.values(), ids=list(EDITIONS))
def test_house_rules_and_set_ups_survive_game_strings_and_pickles(edition):
    rules = Game(edition, edition.usual_players, face_up=3, ties="nobody", goal=2)
    game = load(rules, rules.cards[-3:])
    for twin in (pickle.loads(pickle.dumps(game)), pyspiel.load_game(str(game))):
        assert (twin.rules, twin.set_up) == (rules, rules.cards[-3:])


def test_premium_is_for_five_unless_told_and_a_deck_can_be_given_by_name():
    assert pyspiel.load_game("python_love_letter(edition=premium)").rules == Game("premium", 5)
    game = pyspiel.load_game(
        "python_love_letter(edition=premium,players=2,deck=Guard_3_DowagerQueen_1_Count_2)"
    )
    assert game.rules == Game("premium", 2, {"Guard": 3, "Count": 2, "Dowager Queen": 1})


def test_a_bot_for_one_seat_plays_pairs_and_answers_from_any_seat():
    for rules in (PAIRS, HITS):
        bot = from_openspiel(pyspiel.make_uniform_random_bot(1, 0), seed=0)
        for positions in random_rounds(rules, 8):
            for round in positions[:-1]:
                assert set(bot.choose(round.view(round.to_move))) <= set(round.legal_moves)


def test_a_snapshot_is_refused():
    rules, piles = Game("classic", 3), ((Card.GUARD,), (), ())
    round = Round.stacked(rules, rules.all_cards[1:], snapshot=Snapshot(piles))
    with pytest.raises(RuleError, match="snapshot"):
        load(rules).state_of(round)
    with pytest.raises(RuleError, match="snapshot"):
        from_openspiel(pyspiel.UniformPolicy()).choose(round.view(0))


def test_our_bot_may_give_its_answer_to_a_hit_as_a_bare_move():
    class Last:
        def choose(self, view):
            return view.legal_moves[-1]

    game, bot = load(HITS), to_openspiel_bot(Last())
    hit = next(state for state in states_of(game, 60) if state.round.choice)
    assert game.moves[bot.step(hit)] == Answer(discards=True)
