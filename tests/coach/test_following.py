"""Following a real game: taking back, repairing, skipping and scoring, and the same by typing."""

import io
import random
import sys

import pytest

from loveletter import read_record
from loveletter.cli.sessions import following as terminal
from loveletter.coach.following.history import Following
from loveletter.coach.following.steps import SetUp, Typed, steps_of
from loveletter.coach.play.questions import card_question, move_question, step_question
from loveletter.coach.profiles.games import SavedGames
from loveletter.records import RecordError
from loveletter.rules import EDITIONS, Card, Game, Match, Plays, RuleError
from tests.coach.games import SAMPLES, SEEN_KING
from tests.rules.play import label

GAMES = [
    *(Game(edition, min(5, max(edition.tokens_to_win))) for edition in EDITIONS.values()),
    Game("classic", 2, ties="nobody", goal=2),
    Game("premium", 3, goal=1),
]
THREE = """players: me, Bo, Cy
I hold Priest
I draw Guard
I play Guard on Bo naming King
Bo plays Guard on Cy naming Baron
Cy plays Handmaid
I draw Countess
I play Countess
Bo plays Handmaid
"""
SPY = """edition: 2019
players: me, Bo, Cy
tokens: Bo 4
I hold King
I draw Princess
I play Princess
Bo plays Spy
"""


def following(text):
    return Following.of(read_record(text))


def with_step(told, old, new):
    place = next(n for n, text in enumerate(texts(told, told.steps)) if text.startswith(old))
    return told.repaired(place, Typed(new))


def texts(told, steps):
    return tuple(map(told.written, steps))


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_each_step_of_a_match_can_be_undone_redone_and_told_again(game):
    rng, match = random.Random(4), Match.start(game)
    while len(match.rounds) < 1 + (game.players < 4) and not match.is_over:
        round = match.deal(rng)
        while not round.is_over:
            round = round.apply(rng.choice(round.legal_moves))
        match = match.after(round)
    whole = told = Following.of_actions(
        steps_of([Following.of(round.view(0)).log for round in match.rounds], 0)
    )
    assert whole.log.tokens_after == match.tokens
    records = [told.record]
    while told.can_undo:
        records.append((told := told.undone()).record)
    assert len(set(records)) == len(records)
    for record in reversed(records[:-1]):
        told = told.redone()
        assert told.record == record
    assert whole.repaired(1, whole.steps[1]).steps == whole.steps
    assert read_record(whole.stage.text).view() == read_record(whole.record).view()


def test_a_new_step_ends_redo():
    told = following(THREE).undone().undone().do(Typed("You play Priest on Bo\nBo shows King"))
    with pytest.raises(RuleError, match="nothing to redo"):
        told.redone()


def test_a_repair_keeps_the_later_turns():
    told = with_step(following(THREE), "You hold", "You hold Baron")
    assert told.record == following(THREE.replace("hold Priest", "hold Baron")).record
    assert not [*told.warnings]


def test_turns_that_do_not_fit_wait_until_the_first_of_them_is_told_anew():
    told = with_step(following(THREE), "You draw Countess", "You draw Baron")
    assert texts(told, told.waiting) == ("You play Countess", "Bo plays Handmaid")
    assert "“You play Countess” does not fit here" in next(told.warnings)
    told = told.do(Typed("You play Priest on Bo\nBo shows King"))
    assert (told.stage.words, told.waiting) == ("Bo plays Handmaid", ())


def test_a_repair_leaves_out_the_turns_of_a_player_who_is_now_out_and_asks_for_missing_ones():
    hit = "Bo plays Guard on Cy naming Baron\nCy is out with Baron"
    told = with_step(following(THREE), "Bo plays Guard", hit)
    assert (texts(told, told.dropped), told.stage.words) == (
        ("Cy plays Handmaid",),
        "Bo plays Handmaid",
    )
    told = with_step(told, "Bo plays Guard", "Bo plays Guard on Cy naming Baron: miss")
    assert told.log.to_move == 2
    assert told.do(Typed("Cy plays Handmaid")).record == following(THREE).record


def test_a_repair_that_ends_the_round_by_a_slip_loses_nothing():
    whole = following("face up: none\n" + THREE.partition("\n")[2].partition("Bo plays")[0])
    whole = whole.do(Typed("Bo plays Handmaid"))
    slip = with_step(whole, "You play", "You play Guard on Bo naming King\nBo is out with King")
    assert slip.log.winners == (0,)
    assert slip.undone().record == whole.record
    assert with_step(slip, "You play", "You play Guard on Bo naming King").record == whole.record


def test_face_up_cards_can_be_changed_under_a_round():
    told = following(SEEN_KING)
    cards = (Card.GUARD, Card.PRINCE, Card.COUNTESS)
    mended = told.set_up_anew(SetUp(cards, 0))
    assert (mended.log.face_up, mended.log.events) == (cards, told.log.events)


def test_a_skipped_ending_pays_only_the_tokens_that_are_told():
    told = following(SPY)
    assert told.do(Typed("Cy wins")).log.match_winners == (1,)
    for winners, gains in [((2,), (0, 0, 1)), ((), (0, 0, 0))]:
        log = following(told.skipped(winners, gains).record).log
        assert (log.winners, log.tokens_after) == (winners, (0, 4, gains[2]))
        assert [token.seat for token in log.awards] == [*winners]
    shared = following(told.skipped((1, 2), (0, 1, 1)).record)
    assert (shared.log.winners, shared.log.tokens_after) == ((1, 2), (0, 5, 1))
    assert shared.undone().record == told.record
    with pytest.raises(RuleError, match="Cy wins the round, which is worth a token"):
        told.skipped((2,), (0, 0, 0))


def test_the_score_is_corrected_in_a_round_after_it_and_in_the_next():
    told = following(following(SPY).scored((1, 2, 3)).record)
    assert told.log.tokens == (1, 2, 3)
    told = following(told.do(Typed("Cy wins")).scored((1, 2, 4)).do(SetUp()).record)
    assert (told.log.tokens, told.log.starters) == ((1, 2, 4), (2,))
    told = following(told.do(Typed("You hold King")).scored((0, 0, 0)).record)
    assert [log.tokens for log in told.stage.rounds] == [(1, 2, 3), (0, 0, 0)]
    assert told.scored((5, 0, 0)).log.match_winners == (0,)


def test_a_match_that_a_wrong_score_ended_in_mid_round_goes_on():
    told = following(
        "edition: premium\nplayers: me, Bo, Cy\ngoal: 2\ntokens: Bo 1\nI hold King\n"
        "Bo plays Bishop on Cy naming 5: hit"
    )
    assert told.log.match_winners == (1,)
    log = told.scored((0, 1, 0)).log
    assert (log.tokens_after, log.choice.seat) == ((0, 1, 0), 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("score after: Bo 1\nCy plays Handmaid", "line 9: the round is over"),
        ("score after: Bo 1000", "line 8: a score has from 0 to"),
        ("score before: Bo 5", "line 8: the match is over"),
        ("score before: Di 1", "line 8: 'Di' is not a player"),
    ],
)
def test_a_score_that_cannot_be_is_refused_with_its_line(line, cause):
    with pytest.raises(RecordError, match=cause):
        read_record(SPY + line)


@pytest.mark.parametrize(("edition", "card"), [("classic", Card.GUARD), ("premium", Card.BISHOP)])
def test_a_rivals_missed_guess_can_be_forgotten(edition, card):
    told = following(f"edition: {edition}\nplayers: me, Bo, Cy\nstarter: Bo\nI hold King")
    (played,) = step_question(told.log, 0, card).choices
    forgotten = played.next.choices[1].next.choices[-1]
    assert forgotten.label == "Don't remember"
    assert forgotten.events == (Plays(1, card, 2, nobody_out=True),)
    assert told.then(*forgotten.events).log.to_move == 2


def test_a_rivals_turn_can_be_asked_a_card_at_a_time():
    log = following(THREE).undone().log
    whole = step_question(log, 0)
    cards = [choice.card for choice in card_question(log, 0).choices]
    assert [step_question(log, 0, card).choices[0] for card in cards] == [*whole.choices]


def test_a_chancellors_question_has_the_words_of_its_advice():
    text = "edition: 2019\nplayers: me, Bo, Cy\nI hold Spy\nI draw Chancellor\nI play Chancellor"
    question = move_question(read_record(f"{text}\nI draw Princess, Priest").view())
    first = next(choice for choice in question.choices if choice.card is Card.PRINCESS)
    last = next(choice for choice in first.next.choices if choice.card is Card.PRIEST)
    assert "return" in question.text
    assert last.move.text(()) == "return Princess, Priest"


@pytest.fixture
def typed(cli, monkeypatch):
    def type_in(text, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return cli("advise", "--no-search", *arguments)

    return type_in


def shown(done):
    return read_record(done.err.rpartition("> show\n")[2].removesuffix("> \n"))


def test_the_terminal_takes_shorthand_for_every_turn(typed):
    done = typed(
        "players: me, Bo, Cy\nI hold Priest\nguard\ng bo king\n1 cy 3\ncy handmaid\n"
        "countess\n7\nhand\nshow\n"
    )
    assert done.code == 0
    assert shown(done).view() == read_record(THREE).view()


def test_the_terminal_shows_the_hint_the_odds_and_the_board(typed):
    done = typed(SEEN_KING + "hint\nodds\nboard\nundo\nodds\nhint\n")
    assert done.out.count("Play Guard on Bo naming King") == 2  # After the draw, and on request.
    assert "holds the King" in done.out
    assert done.out.rpartition("By counting")[2].split() == ["Bo", "King", "100%"]
    assert "no advised move until" in done.err


def test_a_note_on_the_last_line_is_not_missed(typed):
    done = typed("players: me, Bo, Cy\nI hold King\nBo plays Guard on Cy, don't remember\n")
    assert done.err.count("note: line 3: the card that Bo's Guard named was forgotten") == 1


def test_the_terminal_mends_lines_by_their_numbers(typed):
    slips = THREE.replace("hold Priest", "hold Baron")
    slips = slips.partition("Cy plays")[0] + "Cy plays Priest on Bo\nI draw Countess\n"
    done = typed(
        slips + "fix\nfix 2 I hold Priest\nfix 6 Cy plays Handmaid\nundo\nredo\n"
        "insert 2 goal: 3\nscore Bo 2\nshow\n"
    )
    assert (done.code, "  6  Cy plays Priest on Bo\n" in done.err) == (0, True)
    expected = THREE.partition("I play Countess")[0].replace("\n", "\ngoal: 3\ntokens: Bo 2\n", 1)
    assert shown(done).view() == read_record(expected).view()


def test_the_terminal_asks_who_got_each_token_of_a_skipped_ending(typed):
    head = SPY.partition("I draw")[0]
    done = typed(f"{head}Bo plays Spy\nskip\nCy and me\n\nundo\nskip\nnobody\nBo\n")
    assert "Round won by You and Cy. Tokens: You 1, Bo 4, Cy 1." in done.err
    assert "Match won by Bo. Tokens: You 0, Bo 5, Cy 0." in done.err


def test_the_terminal_asks_for_a_table_and_for_what_premium_needs(typed):
    piles = "jester\nhandmaid\nguard, king\nsycophant"
    done = typed(
        f"edition: premium\nplayers: me, Bo, Cy, Di\ntable\n{piles}\nCy\nme\nBo\nDi\nBo\n"
        "Di\nBishop\nI hold Count\nshow\n"
    )
    view = shown(done).view()
    assert (view.out, view.protected, view.marked, view.to_move) == ({2}, {1}, 3, 0)
    assert (view.snapshot.bets, view.possible_cards(3)) == (((0, 1),), (Card.BISHOP,))


def test_advice_from_a_table_says_what_it_assumes_and_an_impossible_one_is_refused(typed):
    done = typed(
        "face up: none\nplayers: me, Bo\ntable\n\nprincess\nme\n\ntable\n\nguard\nme\n\n"
        "I hold King\nbaron\n"
    )
    assert "error: Bo's pile has a Princess, so Bo is out" in done.err
    assert "taken up from the table" in done.out
    assert "certificate" not in done.out


def test_advice_at_the_table_starts_from_what_earlier_games_tell(typed, monkeypatch):
    monkeypatch.setattr(terminal, "is_interactive", lambda: True)
    game = THREE.partition("I play Countess")[0]
    first = typed(game, "--json", "--seed", 1)
    assert len(SavedGames().all()) == 1
    SavedGames().save_record("monday", THREE + "Bo wins\n")
    later = typed(game, "--json", "--seed", 1)
    assert "From earlier games: " in later.err
    assert "From earlier games: " not in first.err
    assert later.out.splitlines()[-1] != first.out.splitlines()[-1]


def test_the_terminal_undoes_a_snapshot_and_a_repair(typed):
    lines = (SAMPLES / "snapshot-then-undo.typed").read_text()
    before = read_record(lines.partition("table")[0]).view()
    assert shown(typed(lines + "undo\nshow\n")).view() == before
    assert shown(typed(lines)).rounds[0].snapshot
    assert shown(typed(THREE + "drop 6\nundo\nshow\n")).view() == read_record(THREE).view()


@pytest.mark.parametrize("is_cleaned", [False, True])
def test_the_terminal_goes_on_from_what_was_saved_elsewhere(typed, monkeypatch, is_cleaned):
    def ask(prompt, aside):
        if (line := real(prompt, aside=aside)) == "I draw Countess":
            (kept,) = SavedGames().all()
            text = kept.text + "Cy plays Handmaid\n"
            text = following(text).record if is_cleaned else text
            SavedGames().save_record(kept.name, text, after=kept.text)
        return line

    real = terminal.ask
    monkeypatch.setattr(terminal, "ask", ask)
    monkeypatch.setattr(terminal, "is_interactive", lambda: True)
    assert "went on elsewhere" in typed(THREE.replace("Cy plays Handmaid\n", "")).err
    assert [game.record.view() for game in SavedGames().all()] == [read_record(THREE).view()]
