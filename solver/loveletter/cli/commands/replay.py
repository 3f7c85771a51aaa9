"""`loveletter replay`."""

from collections.abc import Iterable, Iterator
from typing import Any

from loveletter.cli import options
from loveletter.cli.output import console, print_json, tell
from loveletter.cli.records import RecordArgument, load_record
from loveletter.records import Record


def command(
    record: RecordArgument,
    as_json: options.Json = False,
) -> None:
    """Check a record and show where it stands."""
    checked = load_record(record)
    if as_json:
        print_json(_standing(checked))
        return
    console().print("\n".join(_description(checked)), soft_wrap=True)
    for note in checked.notes:
        tell(f"note: {note}")


def _standing(record: Record) -> dict[str, Any]:
    log, names = record.rounds[-1], record.names

    def named(seats: Iterable[int]) -> list[str]:
        return [names[seat] for seat in sorted(seats)]

    return {
        "edition": record.game.edition.name,
        "house_rules": record.game.house_rules,
        "players": names,
        "round": len(record.rounds),
        "snapshot": log.snapshot is not None,
        "face_up": log.face_up,
        "discards": dict(zip(names, log.discards, strict=True)),
        "out": named(log.out),
        "protected": named(log.protected),
        "marked": None if log.marked is None else names[log.marked],
        "bets": [{"player": names[bet.seat], "on": names[bet.other]} for bet in log.bets],
        "deck_size": log.deck_size,
        "to_move": None if log.to_move is None else names[log.to_move],
        "legal": [move.text(names) for move in log.legal_moves],
        "winners": named(log.winners),
        "tokens": dict(zip(names, log.tokens_after, strict=True)),
        "match_winners": named(log.match_winners),
        "notes": [note._asdict() for note in record.notes],
    }


def _description(record: Record) -> Iterator[str]:
    log, names = record.rounds[-1], record.names
    edition, goal = record.game.edition.name, record.game.goal
    ties = f", ties: {record.game.ties}" if "ties" in record.game.house_rules else ""
    yield f"Round {len(record.rounds)}, {edition} edition, first to {_tokens(goal)}{ties}"
    if log.snapshot:
        yield "Taken up from the table"
    if log.face_up:
        yield f"Face up: {', '.join(log.face_up)}"
    yield ""
    for seat, (name, tokens) in enumerate(zip(names, log.tokens_after, strict=True)):
        state = ", out" if seat in log.out else ", protected" if seat in log.protected else ""
        state += ", marked" * (seat == log.marked)
        state += "".join(f", backs {names[bet.other]}" for bet in log.bets if bet.seat == seat)
        pile = ", ".join(log.discards[seat]) or "nothing"
        yield f"{name} ({_tokens(tokens)}{state}) discarded {pile}"
    yield ""
    if log.to_move is not None:
        yield f"To move: {names[log.to_move]}"
        yield from (f"  {move.text(names)}" for move in log.legal_moves)
    elif not log.has_result:
        yield "The round is over, and the record does not show who won it."
    elif not log.winners:
        yield "Nobody won the round."
    for prize, winners in (("Round", log.winners), ("Match", log.match_winners)):
        if winners:
            yield f"{prize} won by {' and '.join(names[seat] for seat in winners)}"
    if len(log.match_winners) > 1 and record.game.edition.has_play_off:
        yield "They play one more round among themselves, which is a record of its own."


def _tokens(count: int) -> str:
    return "1 token" if count == 1 else f"{count} tokens"
