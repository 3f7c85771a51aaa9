"""The commands that change a followed game, other than by one more line."""

from collections.abc import Iterator

from loveletter.cli.output import tell
from loveletter.cli.sessions.following import interviews
from loveletter.coach.play.following import Following
from loveletter.coach.play.following.steps import Line
from loveletter.errors import LoveLetterError
from loveletter.records.scores import corrected
from loveletter.records.words import Cast


def edited(following: Following, line: str) -> Following | None:
    """`None` if the line is no such command."""
    command, *words = line.split()
    match command.casefold(), words:
        case "undo", []:
            if not following.last:
                raise LoveLetterError("there is no line to take back")
            tell(f"Took back: {following.in_one_line(following.last[1])}")
            return following.undone()
        case "redo", []:
            after = following.redone()
            tell(after.in_one_line(following.undone_actions[0]))
            return after
        case "drop", []:
            if not following.waiting:
                raise LoveLetterError("no line is waiting: to drop one, give its number")
            return following.without_waiting()
        case "drop", [number] if number.isdecimal():
            return _with_line(following, int(number), [])
        case (("fix" | "insert") as verb, [number, *new]) if number.isdecimal():
            if not new:
                raise LoveLetterError(f"give the line too, like '{verb} {number} I draw Guard'")
            return _with_line(following, int(number), [" ".join(new)], keeps=verb == "insert")
        case "score", [first, *_] if not first.casefold().startswith(("before", "after", ":")):
            log, cast = following.log, Cast(following.log.names, following.seat)
            return following.scored(corrected(" ".join(words), log.tokens_after, cast))
        case "skip", []:
            return interviews.skip(following)
        case "table" | "snapshot", []:
            return interviews.table(following)
    return None


def numbered(following: Following) -> Iterator[str]:
    for number, line in enumerate(following.stage.text.splitlines(), 1):
        yield f"{number:3}  {line}"
    for step in following.waiting:
        yield from (f"     waiting: {line}" for line in following.written(step).splitlines())


def _with_line(
    following: Following, number: int, new: list[str], *, keeps: bool = False
) -> Following:
    """With `new` in place of a line, or before it if it `keeps` that line."""
    at = number - 1
    for place, stage in enumerate(following.stage.path[1:]):
        if 0 <= at < len(lines := stage.words.split("\n")):
            if len(lines) == 1 and keeps:  # The old line has to fit after the new, as any other.
                return following.repaired(place, *map(Line, new), replacing=0)
            lines[at : at + (not keeps)] = new
            return following.repaired(place, *[Line("\n".join(lines))] * bool(lines))
        at -= len(lines)
    raise LoveLetterError(f"there is no line {number}: type fix to see their numbers")
