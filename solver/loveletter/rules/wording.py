"""Grammar for messages. A player who is called You is spoken to, and any other is spoken of."""

from collections.abc import Iterable

YOU = "You"

_IRREGULAR = {"is": "are", "was": "were", "has": "have", "does": "do"}


def who(name: str, verb: str) -> str:
    """A subject with its verb, which is given in the third person: `Ann holds`, `you hold`."""
    if name != YOU:
        return f"{name} {verb}"
    return f"you {_IRREGULAR.get(verb, verb.removesuffix('s'))}"


def whom(name: str) -> str:
    return "you" if name == YOU else name


def whose(name: str, *, alone: bool = False) -> str:
    """`Ann's` or `your`. With no noun to follow it, `yours`."""
    if name != YOU:
        return f"{name}'s"
    return "yours" if alone else "your"


def a(thing: object) -> str:
    """`a Guard`, `an Assassin`, `an 8`."""
    return f"{'an' if str(thing)[:1].upper() in 'AEIOU8' else 'a'} {thing}"


def listed(things: Iterable[object], conjunction: str) -> str:
    """`Ann, Bo and Cy`."""
    *rest, last = map(str, things)
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last
