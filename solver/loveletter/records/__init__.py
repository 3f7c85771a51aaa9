"""The record format: a game as plain sentences, read and written.

    record = read_record(text)          # text, or the bytes of a file in any common encoding
    record.view("Ann")                  # what Ann knows at the end; the name may be left out
    record.rounds                       # a `RoundLog` for each round
    record.notes                        # what was assumed or left out, by line
    record.decisions                    # each move, with its line and the view before it
    write_record(view)                  # or a `Round`, a `Match`, a `RoundLog` or a list of them

    draft = Draft().then("face up: none").then("I hold Baron")  # a line at a time; keep it to undo
    draft.record()

    parse_event("Bo plays Handmaid", log)
    parse_move("guard on bo naming 2", view)

Every refusal is a `RecordError`, with the `line` to blame where there is one.
"""

from loveletter.records.cards import parse_cards
from loveletter.records.errors import RecordError, RecordNote
from loveletter.records.lines import MAX_RECORD_BYTES
from loveletter.records.reading import Draft, parse_event, parse_move, read_record
from loveletter.records.record import Decision, Record
from loveletter.records.writing import event_text, write_record

__all__ = [
    "MAX_RECORD_BYTES",
    "Decision",
    "Draft",
    "Record",
    "RecordError",
    "RecordNote",
    "event_text",
    "parse_cards",
    "parse_event",
    "parse_move",
    "read_record",
    "write_record",
]
