"""Whom advice can take the rivals to be."""

from typing import Literal, TypeAlias, get_args

from loveletter.errors import LoveLetterError

Rivals: TypeAlias = Literal["people", "solver", "counting", "uniform"]
MODELS: tuple[Rivals, ...] = get_args(Rivals)
REASONABLE: tuple[Rivals, ...] = ("people", "solver", "counting")
"""The views of the rivals that a good player might take."""

IN_WORDS: dict[Rivals, str] = {
    "people": "ordinary people",
    "solver": "followers of the solver's table",
    "counting": "card-counting bots",
    "uniform": "random players",
}


def default_rivals(has_certificate: bool) -> Rivals:
    return "solver" if has_certificate else "people"


def chosen_rivals(name: str | None, *, has_certificate: bool) -> Rivals:
    return default_rivals(has_certificate) if name is None else checked_rivals(name)


def checked_rivals(name: str) -> Rivals:
    if name not in MODELS:
        raise LoveLetterError(f"there is no rival model {name!r:.40}: choose {', '.join(MODELS)}")
    return name
