import io
import json

RECORD = """\
players: Ann, [bold]Bo, Cy
Ann holds Guard
[bold]Bo plays Handmaid
Cy plays Baron on Ann
Ann draws King
"""


def test_replay_shows_the_position_with_names_as_plain_text(cli, tmp_path):
    (path := tmp_path / "game.txt").write_text(RECORD)
    outcome = cli("replay", path)
    assert outcome.code == 0
    assert "[bold]Bo (0 tokens, protected) discarded Handmaid\n" in outcome.out
    assert outcome.out.endswith("  Guard on Cy naming Princess\n  King on Cy\n")
    assert "To move: Ann\n" in outcome.out


def test_a_note_goes_to_standard_error(cli, monkeypatch):
    text = b"face up: none\nAnn plays Baron on Bo\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text)))
    outcome = cli("replay", "-")
    assert outcome.err.startswith("note: line 2: nobody is said to be out")


def test_json_tells_the_end_of_a_match(cli, tmp_path):
    (path := tmp_path / "game.txt").write_text("tokens: Ann 6, Bo 2\nface up: none\nBo plays 8")
    standing = json.loads(cli("replay", path, "--json").out)
    assert (standing["match_winners"], standing["to_move"]) == (["Ann"], None)
    assert standing["tokens"] == {"Ann": 7, "Bo": 2}


def test_a_file_that_cannot_be_read_is_one_message(cli, tmp_path):
    (large := tmp_path / "large.txt").write_bytes(b"#" * 2**20)
    causes = {tmp_path / "absent": "cannot read", tmp_path: "cannot read", large: "at most 256 KiB"}
    for path, cause in causes.items():
        outcome = cli("replay", path)
        assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
        assert cause in outcome.err
