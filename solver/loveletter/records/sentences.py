"""One line as an event, and a move's text as a move."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from loveletter.records.errors import RecordError
from loveletter.records.lines import bare_line
from loveletter.records.words import (
    FILLERS,
    Cast,
    card_spellings,
    cards_in,
    hint,
    nearest,
    quoted,
    spelled_words,
    words_of,
)
from loveletter.rules import (
    Card,
    Discards,
    Draws,
    Edition,
    Event,
    Gets,
    Holds,
    IsOut,
    Move,
    Plays,
    Returns,
    RoundLog,
    RuleError,
    Seat,
    Shows,
    View,
    Wins,
)

_FORMS: dict[type[Event], str] = {
    Holds: "holds hold held holding has have had dealt",
    Draws: "draws draw drew drawn drawing picks pick picked",
    Plays: "plays play played playing",
    Shows: "shows show showed shown showing reveals reveal revealed",
    Gets: "gets get got gotten getting receives receive received",
    Discards: "discards discard discarded discarding",
    IsOut: "out eliminated",
    Returns: "returns return returned returning",
    Wins: "wins win won",
}
_VERBS = {form: kind for kind, forms in _FORMS.items() for form in forms.split()}
_ONE_CARD: dict[type[Event], Callable[[Seat, Card], Event]] = {
    kind: kind for kind in (Holds, Shows, Gets, Discards, IsOut)
}
_AUXILIARIES = frozenset(
    {"is", "am", "are", "was", "were", "be", "been", "has", "have", "had", "will", "then"}
    | {"goes", "go", "went", "knocked", "gets", "get", "got"}
)
_AFTER_A_SUBJECT = _AUXILIARIES.union(_VERBS)
_CONTRACTIONS = {
    "i'm": ["i", "am"],
    "i've": ["i", "have"],
    "you're": ["you", "are"],
    "you've": ["you", "have"],
}
_ON = frozenset({"on", "against", "at"})
_NAMING = frozenset({"naming", "guessing", "names", "guesses", "named", "guessed", "guess"})
_JOINERS = frozenset({"and", "-", "–", "—"})
_SELF = frozenset({"self", "myself", "yourself", "himself", "herself", "themselves", "themself"})
_OUTCOMES = {
    **dict.fromkeys(("miss", "misses", "missed", "wrong", "no", "nope"), Card.GUARD),
    **dict.fromkeys(("tie", "ties", "tied"), Card.BARON),
}


def parse_event(line: str, log: RoundLog, me: Seat | None = None) -> Event:
    """The event in one line. `log` gives the names and the edition, and its `then` checks it."""
    return event_in(bare_line(line), Cast(log.names, me), log.game.edition)


def parse_move(text: str, view: View) -> Move:
    """The legal move that `text` stands for, such as `Guard on Bo naming Priest`."""
    if not view.legal_moves:
        raise RecordError(f"{view.name} has no move to make")
    words, edition = words_of(bare_line(text)), view.game.edition
    if words and _VERBS.get(words[0]) is (Returns if view.is_returning else Plays):
        words = words[1:]
    elif words and _VERBS.get(words[0]) is Returns:
        raise RecordError("cards are returned only after a Chancellor")
    event: Plays | Returns
    if view.is_returning:
        event = Returns(view.seat, cards_in(words, edition))
    else:
        event = _play(view.seat, words, Cast(view.names, view.seat), edition)
    if event.move in view.legal_moves:
        return event.move
    # The log fills in an only target, or says which rule the move breaks.
    try:
        taken = RoundLog.of(view).then(event).events[-1]
    except RuleError as error:
        raise RecordError(str(error)) from None
    if isinstance(taken, Plays) and taken.move in view.legal_moves:
        return taken.move
    raise RecordError("a Guard names a card")


def event_in(line: str, cast: Cast, edition: Edition) -> Event:
    words = words_of(line)
    seat, rest = cast.leading(words)
    if seat is None:
        seat, rest = cast.leading(_spelled_out(words))
        if seat is None:
            raise _no_subject(line, cast)
    while len(rest) > 1 and rest[0] in _AUXILIARIES and rest[1] in _AFTER_A_SUBJECT:
        rest = rest[1:]
    kind = _VERBS.get(rest[0]) if rest else None
    if kind is None:
        raise _no_verb(cast.names[seat], rest)
    verb, rest = rest[0], rest[1:]
    if kind is Plays:
        return _play(seat, rest, cast, edition)
    if kind is Wins:
        if extra := [word for word in rest if word not in ("the", "this", "round")]:
            raise RecordError(f"{quoted(extra[0])} cannot follow {quoted(verb)}")
        return Wins(seat)
    if verb.startswith("pick") and rest[:1] == ["up"]:
        rest = rest[1:]
    if kind is IsOut:
        if not rest:
            return IsOut(seat)
        rest = rest[1:] if rest[0] in ("with", "holding") else rest
    cards = cards_in(rest, edition)
    if cards and (kind is Draws or kind is Returns):
        return kind(seat, cards)
    if len(cards) != 1:
        raise RecordError(f"{quoted(verb)} needs {'just one card' if cards else 'a card'}")
    return _ONE_CARD[kind](seat, cards[0])


def is_about_a_card(line: str, edition: Edition) -> bool:
    """Whether `line` reads as someone holding, drawing or playing a card, and so is no title."""
    words = [word for word in words_of(line) if word not in FILLERS]
    return any(
        _VERBS.get(verb) in (Holds, Draws, Plays) and card in card_spellings(edition)
        for verb, card in pairwise(words[1:])
    )


def names_in(line: str) -> Iterator[tuple[str, bool]]:
    """The names in a line whose players are not declared, and whether each is taking a turn."""
    spelled = _spelled_out(spelled_words(line))
    words = [word.casefold() for word in spelled]
    verb = _first(words, _AFTER_A_SUBJECT, 1)
    if verb == len(words):
        return
    yield " ".join(spelled[:verb]), any(_VERBS.get(word) in (Draws, Plays) for word in words[verb:])
    start = _first(words, _ON, verb) + 1
    end = _first(words, _NAMING.union(_OUTCOMES, _JOINERS), start + 1)
    if start < len(words) and words[start] not in _SELF:
        yield " ".join(spelled[start:end]), False


def _first(words: Sequence[str], wanted: frozenset[str], start: int) -> int:
    return next((i for i in range(start, len(words)) if words[i] in wanted), len(words))


def _spelled_out(words: list[str]) -> list[str]:
    """`words` without a bare line number or a contraction at the start."""
    if len(words) > 1 and words[0].isdecimal():
        words = words[1:]
    if len(words) > 1 and words[1].casefold() == "out" and words[0].casefold().endswith("'s"):
        return [words[0][:-2], "is", *words[1:]]
    return _CONTRACTIONS.get(words[0].casefold(), words[:1]) + words[1:] if words else words


def _play(seat: Seat, words: Sequence[str], cast: Cast, edition: Edition) -> Plays:
    card, words = _leading_card(words, edition, "say which card is played")
    target = guess = None
    nobody_out = False
    if words and words[0] in _ON:
        target, words = _target(seat, words[1:], cast)
    words = [word for word in words if word not in _JOINERS]
    if words and words[0] in _NAMING:
        if words[1:2] == ["?"]:
            nobody_out, words = True, words[2:]
        else:
            guess, words = _leading_card(words[1:], edition, "say which card is named, or ?")
        if card != Card.GUARD:
            raise RecordError(f"a {card} names no card")
        if target is None and words and words[0] in _ON:
            target, words = _target(seat, words[1:], cast)
    if words and words[0] in _OUTCOMES:
        if card != _OUTCOMES[words[0]]:
            raise RecordError(f"only a {_OUTCOMES[words[0]]}'s line can end in {quoted(words[0])}")
        nobody_out, words = True, words[1:]
    if words:
        if words[0] == "hit":
            raise RecordError("a hit is a line of its own, like 'Bo is out'")
        keywords = ("on", "against", "naming", "guessing", "miss", "tie")
        advice = "" if words[0] in keywords else hint(words[0], keywords)
        example = ": a full line is like 'Ann plays Guard on Bo naming Priest'"
        raise RecordError(f"{quoted(words[0])} is out of place{advice or example}")
    return Plays(seat, card, target, guess, nobody_out)


def _leading_card(
    words: Sequence[str], edition: Edition, missing: str
) -> tuple[Card, Sequence[str]]:
    if words and words[0] in FILLERS:
        words = words[1:]
    cards = cards_in(words[:1], edition)
    if not cards:
        raise RecordError(missing)
    return cards[0], words[1:]


def _target(seat: Seat, words: Sequence[str], cast: Cast) -> tuple[Seat, Sequence[str]]:
    target, rest = cast.leading(words)
    if target is not None:
        return target, rest
    if not words:
        raise RecordError("say who the target is")
    if words[0] in _SELF:
        return seat, words[1:]
    raise cast.unknown(" ".join(words[: _first(words, _NAMING.union(_OUTCOMES), 1)]))


def _no_subject(line: str, cast: Cast) -> RecordError:
    for name, _ in names_in(line):
        return cast.unknown(name)
    words = spelled_words(line)
    likely = next(filter(None, (nearest(word, _VERBS, 0.75) for word in words[1:])), None)
    if likely:
        return RecordError(f"cannot read {quoted(line)}: did you mean {quoted(likely)}?")
    advice = hint(words[0], ["round", *cast.names]) if words else ""
    example = f": a line starts with a player, like '{cast.names[0]} holds Baron'"
    return RecordError(f"cannot read {quoted(line)}{advice or example}")


def _no_verb(name: str, words: Sequence[str]) -> RecordError:
    verbs = ["is out" if kind is IsOut else forms.split()[0] for kind, forms in _FORMS.items()]
    choices = f": after a name comes one of {', '.join(verbs)}"
    if not words:
        return RecordError(f"say what {name} does{choices}")
    word = " ".join(words[:2]) if words[0] in _AUXILIARIES else words[0]
    return RecordError(f"cannot read {quoted(word)}{hint(word, verbs) or choices}")
