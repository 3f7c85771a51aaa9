"""A decision's range, against a count of every deal."""

import functools
import json
import random
from collections import Counter

import pytest

from loveletter import Solutions, advise, ranges, read_record
from loveletter.engines.sampled import SampledSolution
from loveletter.engines.sampled.onlooker import sampled_holdings
from loveletter.engines.sampled.solution import CompiledPolicy
from loveletter.evaluation.rounds import self_play
from loveletter.rules import Card, Game, Play, Return, Round, Snapshot
from tests.coach.games import SEEN_KING

SMALL = Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0)
OPENING = "face up: Guard, Priest, Handmaid\nI hold Baron\nI draw Guard\n"


def counted(real, policy):
    """The mover's hands in every deal that looks like `real` to those who hold no secret."""
    game, choose, found = real.game, functools.cache(policy.choose), Counter()

    def public(turn):
        return functools.reduce(lambda it, seat: it.seen_by(game, seat), range(game.players), turn)

    def walk(round, weight, made):
        if round.awaits_card:
            for card, copies in round.chances.items():
                walk(round.deal(card), weight * copies / sum(round.chances.values()), made)
        elif [*map(public, round.turns)] != [*map(public, real.turns[: len(round.turns)])]:
            return
        elif made == len(real.moves):
            found[game.sorted(round.hands[real.to_move])] += weight
        else:
            for move, share in choose(round.view(round.to_move)).items():
                if move == real.moves[made] or isinstance(move, Return):
                    walk(round.apply(move), weight * share, made + 1)

    walk(Round.undealt(game), 1.0, 0)
    return {hand: weight / found.total() for hand, weight in found.items()}


def test_an_exact_range_is_that_of_every_deal(small_tables):
    solutions, rng, depths = Solutions(small_tables), random.Random(0), set()
    table = solutions.for_game(SMALL)
    for _ in range(8):
        *decisions, _ = self_play(table, Round.shuffled(SMALL, rng), rng)
        for round in decisions:
            found = ranges(round.view(round.to_move), solutions=solutions)
            assert (found.engine, found.standard_error) == ("exact", None)
            assert {it.hand: it.chance for it in found.hands} == pytest.approx(
                counted(round, table)
            )
            depths.add(len(round.turns))
    assert depths == {0, 1, 2}


def test_a_sampled_range_is_that_of_every_deal_even_after_a_chancellor():
    deck = {"Guard": 2, "Chancellor": 1, "Priest": 1, "Handmaid": 1, "King": 1, "Princess": 1}
    game = Game("2019", 2, deck, face_up=0)
    weights = SampledSolution.load(Game("2019", 2)).table.weights
    network, rng = CompiledPolicy(weights), random.Random(0)
    played = (self_play(network, Round.shuffled(game, rng), rng) for _ in range(200))
    round = next(
        each
        for rounds in played
        for each in rounds
        if len(each.turns) == 2 and each.turns[0].returned and each.legal_moves
    )
    expected, found = counted(round, network), sampled_holdings(round.view(0), weights)
    assert len(expected) > 3
    for hand in {*expected, *found}:
        chance, error, views = found[hand]
        # The engine allows for a slip in one move of a hundred.
        assert chance == pytest.approx(expected.get(hand, 0), abs=4 * error + 0.01)
        assert {view.hand for view in views} == {hand}


def test_the_players_own_hand_has_the_mix_of_the_advice():
    view = read_record(SEEN_KING).view()
    (own,) = (each for each in ranges(view).hands if each.hand == view.hand)
    advised = {it.text: it.probability for it in advise(view, search=False).moves if it.probability}
    assert {it.text: it.probability for it in own.moves} == pytest.approx(advised)


def test_a_move_gives_away_what_the_rivals_own_advice_then_believes():
    """The rival also rules out their own cards."""
    after = read_record(
        "face up: Guard, Priest, Handmaid\nAnn plays Countess\nBo holds Guard\nBo draws Guard"
    )
    (countess,) = (
        it for it in ranges(read_record(OPENING).view()).moves if it.move == Play(Card.COUNTESS)
    )
    left = {card: p * (0.5 if card == Card.GUARD else 1) for card, p in countess.belief.items()}
    believed = advise(after.view("Bo"), search=False).beliefs["Ann"]
    assert not countess.is_legal
    for card, chance in believed.items():
        assert left.get(card, 0) / sum(left.values()) == pytest.approx(chance, abs=0.01)


def test_a_range_holds_none_of_the_players_secrets():
    record = "players: me, Bo, Cy\nI hold {}\nI draw Priest\nI play Priest on Bo\nBo shows {}\n"
    record += "Bo plays Handmaid\nCy plays Countess\nI draw {}"
    one, other = (
        ranges(read_record(record.format(*cards)).view())
        for cards in (("King", "Prince", "Guard"), ("Baron", "Guard", "Princess"))
    )
    assert one.hand != other.hand
    assert one.hands == other.hands
    assert "stored mixes" in one.notes[0]


def test_a_range_does_not_depend_on_who_is_listed_first():
    lines = "starter: Bo\nI hold King\nBo plays Priest on Cy\nCy plays Handmaid\nI draw Guard"

    def told(players):
        found = ranges(read_record(f"players: {players}\n{lines}").view())
        return {
            (it.hand, m.text): it.chance * m.probability for it in found.hands for m in it.moves
        }

    assert told("me, Bo, Cy") == pytest.approx(told("Cy, me, Bo"))


def test_before_anyone_has_moved_the_chances_are_counted():
    found = ranges(
        read_record("edition: kanai\nplayers: me, Bo, Cy\nI hold Clown\nI draw Knight").view()
    )
    chances = {each.hand: each.chance for each in found.hands}
    assert found.standard_error is None
    # Of 120 pairs, four put the Minister's holder out.
    assert chances[Card.SOLDIER, Card.SOLDIER] == pytest.approx(10 / 116)
    assert (Card.MINISTER, Card.PRINCESS) not in chances


@pytest.mark.parametrize(
    ("edition", "lines", "cards"),
    [
        ("2019", "Bo plays Handmaid; I draw Chancellor; I play Chancellor; I draw Spy, Guard", 3),
        ("premium", "Bo plays Bishop on me naming 6: hit", 1),
        ("kanai", "Bo plays Priestess; I draw Clown", 2),
        ("classic", "Bo plays Guard on me naming ?; I draw Baron", 2),
        ("premium", "Bo plays Baron on Cy: tie; I draw Count", 2),
    ],
    ids=["return", "answer", "bust", "forgotten", "tie"],
)
def test_every_kind_of_decision_has_a_range(edition, lines, cards):
    held = "Minister" if edition == "kanai" else "King"
    record = f"edition: {edition}\nplayers: Bo, me, Cy\nI hold {held}\n" + lines.replace("; ", "\n")
    view = read_record(record).view()
    check(view, found := ranges(view))
    assert (len(found.hand), found.engine) == (cards, "sampled")


def test_a_round_taken_up_from_the_table_has_a_range():
    table = Snapshot(((Card.GUARD,), (Card.HANDMAID,), ()), protected=frozenset({1}))
    round = Round.undealt(Game(players=3), snapshot=table)
    for card in (Card.KING, Card.BARON, Card.PRIEST, Card.GUARD):
        round = round.deal(card)
    check(view := round.view(0), ranges(view))


def check(view, found):
    assert sum(each.chance for each in found.hands) == pytest.approx(1)
    assert sum(each.probability for each in found.moves) == pytest.approx(1)
    assert view.hand in [each.hand for each in found.hands]
    for hand, _, mix in found.hands:
        assert sum(each.probability for each in mix) == pytest.approx(1)
        assert {each.move for each in mix} <= {*view.board.moves(view.seat, hand, view.choice)}
    assert all(sum(each.belief.values()) == pytest.approx(1) for each in found.moves)


def test_a_hand_that_the_solver_never_comes_with_is_shown_at_no_chance():
    """With a Baron beside it, the Countess wins at once by being kept."""
    record = "face up: Guard, Priest, Princess\nI hold Baron\nI draw Countess\nI play Countess\n"
    view = read_record(record + "Bo plays Handmaid\nI draw Baron").view()
    check(view, found := ranges(view))
    assert [each.chance for each in found.hands if each.hand == view.hand] == [0]
    assert "not expected" in found.notes[-1]


def test_the_command_lists_each_hand_and_refuses_a_record_with_no_decision(cli, tmp_path):
    (path := tmp_path / "game.txt").write_text(OPENING)
    hands = json.loads(cli("ranges", path, "--json").out)["hands"]
    (sure,) = (each for each in hands if each["hand"] == ["Baron", "Princess"])
    assert sure["chance"] == pytest.approx(2 / 78)
    assert [(move["text"][:8], move["probability"]) for move in sure["moves"]] == [("Baron on", 1)]
    text = cli("ranges", path).out
    assert "Guard, Baron (yours)" in text
    assert "These figures are exact" in text
    assert len(cli("ranges", path, "--all").out) > len(text)
    path.write_text(OPENING + "I play Guard on Bo naming King")
    refused = cli("ranges", path)
    assert (refused.code, "the turn is Bo's" in refused.err) == (2, True)
