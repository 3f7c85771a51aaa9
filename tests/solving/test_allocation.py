from loveletter.engines.exact.planning import Attained, plan
from loveletter.engines.exact.set_ups import SetUp, set_ups_of
from loveletter.rules import Card, Game

COMMON = SetUp(Game(), (Card.GUARD, Card.GUARD, Card.PRIEST))
RARE = SetUp(Game(), (Card.KING, Card.COUNTESS, Card.PRINCESS))


def standing_at(error_pp):
    return dict.fromkeys(set_ups_of(Game()), Attained(2, error_pp))


def test_nothing_is_planned_once_the_target_is_met():
    assert plan(standing_at(0.99), 1.0, hurried=False) == {}


def test_effort_goes_where_probability_times_error_is_greatest():
    efforts = plan(standing_at(1.0), 0.4, hurried=False)
    assert efforts[COMMON] > efforts.get(RARE, 2) + 2
    assert next(iter(efforts)).probability == max(each.probability for each in efforts)


def test_no_set_up_is_left_at_over_three_times_the_target():
    assert list(plan(standing_at(0.5) | {RARE: Attained(2, 3.1)}, 1.0, hurried=False)) == [RARE]
    first, *others = plan(standing_at(1.1) | {RARE: Attained(2, 3.1)}, 1.0, hurried=False)
    assert (first, COMMON in others) == (RARE, True)


def test_against_the_clock_every_set_up_gets_a_quick_table_first():
    efforts = plan(standing_at(1.0) | {RARE: None}, 0.1, hurried=True)
    assert next(iter(efforts.items())) == (RARE, 0)
    assert max(efforts.values()) == 5


def test_a_lone_set_up_aims_low_enough_to_need_no_second_job():
    """Rung 5 leaves this one at 1.505 pp."""
    hard = SetUp(Game(), (Card.PRIEST, Card.BARON, Card.PRINCESS))
    assert plan({hard: None}, 1.5, hurried=False) == {hard: 6}


def test_a_set_up_that_has_filled_its_memory_is_left_alone():
    full = Attained(2, 1.0, can_climb=False)
    assert COMMON not in plan(standing_at(1.0) | {COMMON: full}, 0.4, hurried=False)
