"""The library's public names and the commands' options as data, and what would break a caller."""

import dataclasses
import functools
import importlib
import inspect
import typing
from collections.abc import Iterator
from typing import Any

import typer
from grpc import StatusCode

from loveletter.openspiel import load
from loveletter.records import RecordError
from loveletter.rules import Game, RoundLog, RuleError
from loveletter_server.client import ServiceError

# Only what the manual shows: by module, each name with its members. `Play()` is made by callers,
# so its arguments are pinned too. `Review.mistakes` is the type that callers meet there, which they
# never import.
SHOWN = {
    "loveletter": {
        "Advice": """recommended moves beliefs counting_odds rivals searched certified cut_short
            off_path coarse engine table_digest notes ranked_by ranking toss_up effort""",
        "AdvisedMove": """move text probability win match_win loss_pp standard_error_pp value_pp
            out_soon card_tokens rivals_card_tokens loss_error_pp""",
        "CribSheet": "rules choose",
        "Exploitability": """exploitability_pp exact lower upper set_ups leaks standard_error_pp
            found_by is_upper_bound likeness warnings""",
        "Exploitability.leaks": "hand situation played better gain_pp example",
        "Game()": "edition players deck face_up ties goal cards",
        "Match": "rounds tokens start deal after play_off",
        "Play()": "card target guess number second look text",
        "Position": """unseen mine theirs rival_protected started deck_size lead legal_moves odds
            ME RIVAL game""",
        "PositionPolicy": "choose_at",
        "Ranges": "hand hands moves engine standard_error notes",
        "Ranges.hands": "hand chance moves",
        "Ranges.moves": "text probability belief is_legal",
        "Return()": "cards text",
        "Answer()": "discards text",
        "Review": "mistakes",
        "Review.mistakes": "line verdict",
        "Round": """shuffled stacked undealt deal apply view to_move is_over winners awards
            win_shares returns names""",
        "Solutions()": "for_game",
        "Standings": "scores turn_order turn_order_by_policy played",
        "Standings.scores": "win standard_error return_pp return_error_pp",
        "Standings.turn_order": "win standard_error",
        "Verdict": "grade explanation",
        "Verdict.explanation": "text",
        "View": """game names seat starter face_up tokens dealt turns drawn hand to_move legal_moves
            choice is_returning out protected discards deck_size marked bets unseen possible_cards
            showdown winners awards after events""",
        "ViewPolicy": "choose",
        "Card Grade LoveLetterError Move": "",
        "advise exploitability judge read_record review write_record": "",
        "arena crib_sheet policy ranges solve": "",
    },
    "loveletter.rules": {
        "Card Game Match Move Play Return Answer Round View": "",
        "Holds() Draws() Plays() Shows() Gets() Discards()": "",
        "Keeps() IsOut() Returns() Wins() Snapshot()": "",
        "RoundLog()": "then view ended",
        "RuleError": "index",
        "Turn": "facts seat play drew kept",
        "IncompleteError next_events sample_rounds": "",
    },
    "loveletter.rules.facts": {"Among Saw Swapped Discarded Out": ""},
    "loveletter.records": {
        "Draft()": "then record",
        "Record": "view rounds notes decisions",
        "Record.decisions": "line player view move",
        "RecordError": "line cause",
        "event_text parse_cards parse_event parse_move read_record write_record": "",
    },
    "loveletter.openspiel": {
        "load": "",
        "LoveLetterGame": "rules moves action_of state_of",
        "LoveLetterState": "round resample_from_infostate",
    },
    "loveletter.openspiel.bots": {"from_openspiel ismcts to_openspiel_bot to_openspiel_policy": ""},
    "loveletter_server.client": {
        "Client()": """recommend_move recommend_moves choose describe_round review_game
            compute_exploitability list_solutions get_solution choose_move choose_moves
            stream_advice""",
        "ServiceError": "code message field line",
    },
}
_UNSTATED_DEFAULTS = {"cache_bytes"}
_POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def library() -> dict[str, Any]:
    found: dict[str, Any] = {}
    seen: dict[int, str] = {}
    for module, shown in SHOWN.items():
        for names, members in shown.items():
            for name in names.split():
                thing, path = _find(module, name.removesuffix("()")), f"{module}.{name}"
                first = seen.setdefault(id(thing), path)
                described = describe(thing, members.split(), is_made=name.endswith("()"))
                found[path] = described if first == path else {"is": first}
    return found


def describe(thing: Any, members: list[str], is_made: bool = False) -> dict[str, Any]:
    """Those of `members` that it lacks are left out, for `breaks` to tell."""
    described: dict[str, Any] = {}
    if is_made or inspect.isfunction(thing):
        described["arguments"] = _arguments(thing)
    if not isinstance(thing, type):
        return described
    fields = [f.name for f in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
    present = {*dir(_instances().get(thing, thing)), *fields}
    parts = {
        "members": {m: describe(getattr(thing, m, None), []) for m in members if m in present},
        "values": [f"{name}={it.value}" for name, it in getattr(thing, "__members__", {}).items()],
        "bases": [base.__name__ for base in thing.__mro__[1:] if _is_our_error(base)],
    }
    return described | {key: part for key, part in parts.items() if part}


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
    for key in ("values", "bases"):
        if (kept := old.get(key, [])) != [each for each in new.get(key, []) if each in kept]:
            yield f"the {key} of {path} no longer include {kept}, in that order"
    for name, member in old.get("members", {}).items():
        yield from breaks(member, new.get("members", {}).get(name), f"{path}.{name}")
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


def _find(module: str, name: str) -> Any:
    owner, _, member = name.partition(".")
    thing = getattr(importlib.import_module(module), owner)
    if not member:
        return thing
    if getter := getattr(thing, member, None):
        getter = getattr(getter, "fget", None) or getattr(getter, "func", None)
    hint = typing.get_type_hints(getter or thing)["return" if getter else member]
    return next(iter(typing.get_args(hint)), hint)


@functools.cache
def _instances() -> dict[type, object]:
    """One of each class that has attributes which only its instances show."""
    game = load(Game())
    errors = [RecordError("cause"), RuleError("cause"), ServiceError(StatusCode.OK, "cause")]
    made = [game, game.new_initial_state(), RoundLog(Game("classic", 3)), *errors]
    return {type(each): each for each in made}


def _is_our_error(base: type) -> bool:
    return issubclass(base, Exception) and base.__module__.startswith("loveletter")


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
