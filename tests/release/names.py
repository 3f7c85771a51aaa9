"""The library's public names and the commands' options as data, and what would break a caller."""

import dataclasses
import enum
import importlib
import inspect
from collections.abc import Iterator
from typing import Any

import typer
from grpc import StatusCode

from loveletter.openspiel import load
from loveletter.records import RecordError
from loveletter.rules import Game, RoundLog, RuleError
from loveletter_server.client import ServiceError

PUBLIC = {
    "loveletter": """Advice AdvisedMove Card Exploitability Game Grade LoveLetterError Match Move
        Play Position PositionPolicy Return Review Round Solutions Verdict View ViewPolicy advise
        exploitability judge read_record review write_record""",
    "loveletter.rules": """Card Discards Draws Game Gets Holds IncompleteError IsOut Match Move Play
        Plays Return Returns Round RoundLog RuleError Shows Turn View Wins next_events
        sample_rounds""",
    "loveletter.records": """Decision Draft Record RecordError RecordNote event_text parse_cards
        parse_event parse_move read_record write_record""",
    "loveletter.openspiel": "LoveLetterGame LoveLetterState load",
    "loveletter.openspiel.bots": "from_openspiel ismcts to_openspiel_bot to_openspiel_policy",
    "loveletter_server.client": "Client ServiceError",
}
# Callers meet these inside results and never import them, so they may move to other modules.
RESULTS = {
    "loveletter.coach.explanations": "Explanation",
    "loveletter.coach.habits": "Leak Lean Predictability",
    "loveletter.coach.review": "PlayerReview ReviewedDecision ReviewedRound Split",
    "loveletter.evaluation.exploitability": "Progress SetUpResult",
    "loveletter.evaluation.leaks": "Leak",
}
_MOVED = {
    "loveletter.coach.explanations": "loveletter.coach.advice.explanations",
    "loveletter.coach.habits": "loveletter.coach.review.habits",
    "loveletter.coach.review": "loveletter.coach.review.reviewing",
}
# Callers make these themselves, so their constructors are pinned too.
_MADE = """Client Discards Draft Draws Game Gets Holds IsOut Play Plays Position Return Returns
    RoundLog Shows Solutions Wins""".split()  # noqa: SIM905
_UNSTATED_DEFAULTS = {"cache_bytes"}
_POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def library() -> dict[str, Any]:
    found: dict[str, Any] = {}
    seen: dict[int, str] = {}
    for module, names in (PUBLIC | RESULTS).items():
        home = importlib.import_module(_MOVED.get(module, module))
        for name in names.split():
            thing, path = getattr(home, name), f"{module}.{name}"
            first = seen.setdefault(id(thing), path)
            found[path] = describe(thing) if first == path else {"is": first}
    for each in _instances():
        inherited = {name for base in type(each).__mro__ if not _ours(base) for name in vars(base)}
        own = {name: {} for name in dir(each) if name[0] != "_" and name not in inherited}
        found[f"a {type(each).__name__}"] = {"members": own}
    return found


def describe(thing: Any) -> dict[str, Any]:
    if inspect.isroutine(thing):
        return {"arguments": _arguments(thing)}
    if not isinstance(thing, type):
        return {}
    own = [base for base in thing.__mro__ if base is thing or _ours(base)]
    if dataclasses.is_dataclass(thing):
        fields = [field.name for field in dataclasses.fields(thing)]
    else:
        fields = list(getattr(thing, "_fields", ()))
    values = {name: each.value for name, each in getattr(thing, "__members__", {}).items()}
    members = {name for base in own for name in vars(base)} - {*fields, *values}
    described = {
        "fields": [name for name in fields if not name.startswith("_")],
        "values": [f"{name}={value}" for name, value in values.items()],
        "members": {
            name: describe(member) if callable(member := getattr(thing, name)) else {}
            for name in sorted(members)
            if not name.startswith("_")
        },
        "bases": [b.__name__ for b in own[1:]] if issubclass(thing, Exception) else [],
    }
    if thing.__name__ in _MADE and not issubclass(thing, enum.Enum):
        described["arguments"] = _arguments(thing)
    return {key: value for key, value in described.items() if value or key == "arguments"}


def commands() -> dict[str, Any]:
    from loveletter.cli.main import build_app
    from loveletter_server.main import _command

    server = typer.Typer(add_completion=False)
    server.command()(_command)
    return {
        **dict(_commands("loveletter", typer.main.get_command(build_app()))),
        **dict(_commands("loveletter-server", typer.main.get_command(server))),
    }


def breaks(old: dict[str, Any], new: dict[str, Any] | None, path: str) -> Iterator[str]:
    """Each way in which a caller of `old` could fail with `new`. Additions are none."""
    if new is None:
        yield f"{path} is gone"
        return
    if old.get("is") != new.get("is"):
        yield f"{path} is no longer {old.get('is', 'itself')}"
    if (fields := old.get("fields", [])) != new.get("fields", [])[: len(fields)]:
        yield f"the fields of {path} no longer start with {fields}"
    for key in ("values", "bases"):
        if (kept := old.get(key, [])) != [each for each in new.get(key, []) if each in kept]:
            yield f"the {key} of {path} no longer include {kept}, in that order"
    for name, member in old.get("members", {}).items():
        as_field = {} if name in new.get("fields", ()) else None
        yield from breaks(member, new.get("members", {}).get(name, as_field), f"{path}.{name}")
    if "arguments" in old:
        if "arguments" in new:
            yield from _argument_breaks(old["arguments"], new["arguments"], path)
        else:
            yield f"{path} can no longer be called"


def _argument_breaks(old: list[list[str]], new: list[list[str]], path: str) -> Iterator[str]:
    """An argument is its name, its kind, and its default if it has one."""
    now = {name: rest for name, *rest in new}
    before, after = ([name for name, kind, *_ in a if kind in _POSITIONAL] for a in (old, new))
    if before != after[: len(before)]:
        yield f"{path} no longer takes {before} first, in that order"
    for name, kind, *default in old:
        if name not in now:
            yield f"{path} has lost {name}"
            continue
        new_kind, *new_default = now.pop(name)
        if new_kind not in (kind, "POSITIONAL_OR_KEYWORD") or (default and default != new_default):
            yield f"{path} has changed {name} from {[kind, *default]} to {[new_kind, *new_default]}"
    for name, (kind, *default) in now.items():
        if not default and not kind.startswith("VAR_"):
            yield f"{path} now requires {name}"


def _instances() -> list[object]:
    """One of each class that has attributes which only its instances show."""
    game = load(Game())
    errors = [RecordError("cause"), RuleError("cause"), ServiceError(StatusCode.OK, "cause")]
    return [game, game.new_initial_state(), RoundLog(Game("classic", 3)), *errors]


def _ours(base: type) -> bool:
    return base.__module__.startswith("loveletter")


def _arguments(function: Any) -> list[list[str]]:
    return [
        [name, each.kind.name, *_default(each)]
        for name, each in inspect.signature(function).parameters.items()
        if name != "self" and not name.startswith("_")
    ]


def _default(parameter: inspect.Parameter) -> list[str]:
    if (default := parameter.default) is parameter.empty:
        return []
    is_literal = default in (None, ()) or isinstance(default, int | float | str)
    return [repr(default) if is_literal and parameter.name not in _UNSTATED_DEFAULTS else "..."]


def _commands(path: str, command: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """A command as a call: its options are keywords, whose kind says whether they take a value."""
    arguments = []
    for place, each in enumerate(command.params):
        default = [] if each.required else ["..."]
        if each.param_type_name == "argument":
            name = f"argument {place + 1}" + "..." * (each.nargs != 1)
            arguments.append([name, "POSITIONAL_ONLY", *default])
            continue
        for name in (*each.opts, *each.secondary_opts):
            arguments.append([name, "FLAG" if each.is_flag else "VALUE", *default])
    yield path, {"arguments": arguments}
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{path} {name}", inner)
