import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from loveletter.cli.sessions import choosing, following, playing
from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.profiles.games import SavedGames
from loveletter.errors import LoveLetterError
from loveletter.records import read_record
from loveletter.rules import EDITIONS, Card, Game
from tests.coach.games import CLASSIC, HEADER, SEEN_KING, SET_UP, THROWN_AWAY, dealt, view_of

ONE_SET_UP = ("--face-up", ",".join(SET_UP))
THREE_WAYS = "players: Ann, Bo, Cy Twombly\nAnn holds Guard\nAnn draws Prince\n"


@pytest.fixture
def typing(monkeypatch):
    def type_in(*lines):
        data = "".join(f"{line}\n" for line in lines).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))

    return type_in


@pytest.fixture
def file(tmp_path):
    def write(text, name="record.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_help_does_not_wait_for_numba():
    script = "import sys, loveletter.cli.main as m; m.build_app(); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_advice_as_json_has_the_documented_fields(cli, file):
    advice = json.loads(cli("advise", file(SEEN_KING), "--json").out)
    assert advice["recommended"] in advice["moves"]
    fields = {"text", "probability", "win", "value_pp", "loss_pp", "match_win"}
    assert advice["recommended"].keys() == fields
    assert advice["beliefs"] == advice["counting_odds"] == {"Bo": {"King": 1}}
    assert (advice["engine"], advice["coarse"]) == ("exact", False)
    assert {"off_path", "table_digest", "explanation"} < advice.keys()


def test_sampled_advice_has_errors_and_a_seed_repeats_it(cli, file):
    first, again = (cli("advise", file(THREE_WAYS), "--json", "--seed", 3).out for _ in range(2))
    assert first == again
    assert all(move["standard_error_pp"] > 0 for move in json.loads(first)["moves"])


def test_piped_output_is_plain_and_a_name_is_never_markup(cli, file):
    told = cli("advise", file(SEEN_KING.replace("Bo", "[red]Bo"))).out
    assert told.startswith("Play Guard on [red]Bo naming King\n")
    assert "\x1b" not in told
    assert " \n" not in told


def test_at_the_table_advice_follows_each_draw_and_undo_takes_a_line_back(cli, typing):
    typing(*SEEN_KING.splitlines()[:-1], "princess", "undo", "baron", "ok", "show")
    done = cli("advise", "--json")
    advice = [json.loads(line) for line in done.out.splitlines()]
    assert [len(each["moves"]) for each in advice] == [8, 8, 8]
    assert "Princess" in [move["text"] for move in advice[1]["moves"]]
    assert "Ann draws baron\nAnn plays Guard naming King\n" in done.err
    assert "Round won by Ann. Tokens: Ann 1, Bo 0." in done.err
    assert done.code == 0


def test_at_the_table_a_bad_line_is_refused_and_the_rest_is_kept(cli, typing):
    start = ["face up: guard, priest, handmaid", "I hold Priest", "King", "I play Priest"]
    typing("undo", "ok", *start, "Bo plays Handmaid", "Bo shows King", "Bo shows Baron", "show")
    done = cli("advise")
    assert done.code == 2
    for error in ("no line to take back", "no advised move", "first say what Bo shows"):
        assert error in done.err
    assert "I play Priest\nBo shows Baron\n" in done.err


def test_a_game_typed_at_a_terminal_is_saved_for_review(cli, typing, monkeypatch):
    monkeypatch.setattr(following, "is_interactive", lambda: True)
    typing(*THROWN_AWAY.splitlines(), "round")
    assert "The record is in" in cli("advise").err
    assert json.loads(cli("review", "--json").out)["mistakes"][0]["played"] == "Baron on Bo"


def test_an_endless_line_is_refused(cli, typing):
    typing("x" * 10_000)
    done = cli("advise")
    assert (done.code, done.err.splitlines()[-1]) == (2, "error: a line has at most 500 characters")


def test_review_puts_the_biggest_mistake_first_and_writes_a_report(cli, file, tmp_path):
    told = cli("review", file(THROWN_AWAY), "--html", tmp_path / "report.html", "--all").out
    assert told.startswith("Blunder, 100.0 pp lost (round 1, line 9)\n")
    assert '<td class="blunder">blunder</td>' in (tmp_path / "report.html").read_text()
    last = json.loads(cli("review", file(THROWN_AWAY), "--json").out)["decisions"][-1]
    expected = {"line": 9, "player": "Ann", "played": "Baron on Bo", "grade": "blunder"}
    assert expected.items() < last.items()
    assert (last["recommended"], round(last["loss_pp"])) == ("Guard on Bo naming King", 100)


def test_a_folder_is_reviewed_once_and_a_stray_file_is_noted(cli, file, tmp_path):
    first, _ = file(THROWN_AWAY, "a.txt"), file(THROWN_AWAY, "older/B.TXT")
    stray = file("milk\neggs\n", "shopping.txt")
    done = cli("review", tmp_path, first, "--json")
    assert json.loads(done.out)["players"][0]["rounds"] == 2
    assert f"note: {stray}: left out" in done.err
    refused = cli("review", first, stray)
    assert refused.code == 2
    assert refused.err.startswith(f"error: {stray}, line 1")


def test_review_refuses_what_it_cannot_do(cli, file, tmp_path, monkeypatch):
    assert "no saved games yet" in cli("review").err
    assert "no .txt file" in cli("review", tmp_path).err
    first, second = file(THROWN_AWAY, "a.txt"), file(THROWN_AWAY, "b.txt")
    assert "ends in .html" in cli("review", "--html", first, second).err
    assert first.read_text() == THROWN_AWAY
    monkeypatch.setattr("loveletter.cli.records.MAX_RECORDS", 1)
    assert "at most 1 files" in cli("review", tmp_path).err


@pytest.mark.parametrize(
    ("lines", "move"),
    [
        (["guard bo king"], "Guard on Bo naming King"),
        (["1 6 cy twombly"], "Guard on Cy Twombly naming King"),
        (["g", "bo", "princess"], "Guard on Bo naming Princess"),
        (["pr me"], "Prince on Ann"),
        (["play the prince on bo"], "Prince on Bo"),
    ],
)
def test_a_move_can_be_typed_in_short_or_in_parts(typing, lines, move):
    typing(*lines[1:])
    view = view_of(THREE_WAYS)
    assert choosing.read_move(lines[0], view).text(view.names) == move


@pytest.mark.parametrize(
    ("hand", "lines", "move"),
    [
        ("Guard", ["guard bo 5"], "Guard on Bo naming 5"),
        ("Guard", ["1 dowager queen", "cy"], "Guard on Cy naming 7"),
        ("Bishop", ["9 bo", "0"], "Bishop on Bo naming 0"),
        ("Baroness", ["3 di bo"], "Baroness on Bo and Di"),
        ("Baroness", ["bar", "cy"], "Baroness on Cy"),
        ("Cardinal", ["car di bo di"], "Cardinal on Bo and Di looking at Di"),
        ("Cardinal", ["2", "di", "bo", "bo"], "Cardinal on Bo and Di looking at Bo"),
        ("Cardinal", ["cardinal ed me"], "Cardinal on Ann and Ed"),
        ("Dowager Queen", ["dowager queen ed"], "Dowager Queen on Ed"),
    ],
)
def test_premiums_moves_can_be_typed_in_short_or_in_parts(typing, hand, lines, move):
    typing(*lines[1:])
    view = dealt(Game("premium", 5), hand, *["Guard"] * 4, "Handmaid").view(0)
    assert choosing.read_move(lines[0], view).text(view.names) == move


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_example_in_the_help_is_a_move_of_that_edition(edition):
    game = Game(edition, 3)
    guesser = next(card for card in game.cards if game.value[card] == 1)
    view = dealt(game, guesser, guesser, guesser, guesser).view(0)
    assert choosing.read_move(choosing.example_move(view), view) in view.legal_moves


def test_a_bishop_is_answered_with_a_letter():
    round = dealt(Game("premium", 2), "Bishop", "King", "Guard")
    view = round.apply(choosing.read_move("bishop 6", round.view(0))).view(1)
    assert choosing.move_prompt(view) == "Your King was named: keep or discard? "
    assert [choosing.read_move(text, view).discards for text in "kd"] == [False, True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("king bo", "Ann does not hold a King"),
        ("king", "Ann does not hold a King"),
        ("guard bo guard", "cannot name Guard"),
        ("guard bob king", "'bob' is not a player"),
        ("guard bo kong", "'kong' is not a card"),
        ("guard me king", "cannot target its own player"),
        ("prince bo king", "names no card"),
    ],
)
def test_a_bad_move_is_told_its_cause(text, cause):
    with pytest.raises(LoveLetterError, match=cause):
        choosing.read_move(text, view_of(THREE_WAYS))


def test_the_tutor_lets_a_blunder_be_taken_back_and_the_match_resumes(cli, typing):
    def opens_with_the_princess(seed):
        view = BotMatch.start(CLASSIC, face_up=SET_UP, seed=seed).view
        return Card.PRINCESS in view.hand and not view.turns

    seed = next(filter(opens_with_the_princess, range(99)))
    typing("rules", "hint", "tutor loud", "princess", "why", "", "quit")
    done = cli("play", "duel", "--tutor", "--seed", seed, *ONE_SET_UP)
    assert re.search(r"Tutor: Blunder.*\n.*why\nPrincess \(wins 0%\) puts you out", done.out)
    assert "after tutor comes one of" in done.err
    assert not SavedGames().load("duel").view.turns
    typing("princess", "no")
    assert (
        "Round won by Ann. Tokens: You 0, Ann 1.\nYou made 1 error" in cli("play", "--resume").out
    )
    assert "has begun" in cli("play", "duel", "--players", 3).err


def test_a_whole_match_is_played_saved_and_summed_up(cli, monkeypatch):
    games = SavedGames()

    def answer(prompt):
        view = games.load("duel").view
        return "" if view.is_over else view.legal_moves[0].text(view.names)

    monkeypatch.setattr(playing, "ask", answer)
    told = cli("play", "duel", "--against", "counting", "--seed", 0, *ONE_SET_UP).out
    record = read_record(games.path("duel").read_text())
    assert f"Match won by {record.names[record.rounds[-1].match_winners[0]]}" in told
    assert "Mean loss" in told
    assert "no unfinished match" in cli("play", "--resume").err


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("I draw Guard\nI play Baron", "line 5: you do not hold a Baron"),
        ("Bo draws Guard\nI play King", "line 5: it is Bo's turn, not yours"),
        ("Bo plays Handmaid", "you have yet to draw: add a line `you draw CARD`"),
    ],
)
def test_a_player_called_you_is_addressed_so(cli, file, lines, message):
    record = file(f"players: me, Bo\nface up: 1 2 4\nI hold King\n{lines}")
    assert cli("advise", record).err == f"error: {message}\n"


def test_an_own_mistake_is_drilled_and_comes_back_when_missed(cli, file, typing):
    typing("baron")
    told = cli("drill", file(THROWN_AWAY), "--theme", "informed", "--count", 1).out
    assert "1 answer, 1 error, and 100.0 pp lost on average. 1 missed drill will" in told
    for number in range(3):  # Other answers, which bring it due.
        text = HEADER + f"Ann holds Princess\nAnn draws {Card.GUARD if number else Card.BARON}\n"
        typing("princess")
        cli("drill", file(text + "Ann plays Princess"), "--count", 1)
    typing("guard king")
    told = cli("drill", "--count", 1, "--theme", "informed", *ONE_SET_UP).out
    assert "which you missed before" in told
    assert "Best. Guard on Bo naming King" in told
    assert json.loads(cli("drill", "--json").out)["themes"]["informed"]["answered"] == 2


def test_the_book_is_printed_for_a_set_up_a_game_and_a_score(cli, small_tables):
    assert re.search(r"Baron, Princess .* 100.0%  Baron 100%", cli("book", *ONE_SET_UP).out)
    small = ("--deck", "2,1,1,0,1,0,0,1", "--face-up", 1, "--tables", small_tables)
    book = json.loads(cli("book", "--json", *small).out)
    assert len(book["match_odds"]["scores"]) == 49
    last = json.loads(cli("book", "--json", "--score", "6,6", *small).out)
    assert last["win"] == pytest.approx([seat["win"] for seat in book["seats"]])
    assert "the match is over" in cli("book", "--score", "7,0").err


def test_the_manuals_example_prints_what_the_manual_says(capsys):
    manual = (Path(__file__).parents[2] / "docs/coach.md").read_text()
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    quoted = " ".join(re.findall(r"^> (Baron on .*)\n> (.*)", manual, re.MULTILINE)[0])
    assert capsys.readouterr().out == f"9 blunder {quoted}\n"
