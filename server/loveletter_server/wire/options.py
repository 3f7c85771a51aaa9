"""The options of advice, as requests give them and answers repeat them."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypedDict

from loveletter.policies.analysis import Reputations
from loveletter.policies.rivals import MODELS, Rivals
from loveletter_server.errors import invalid
from loveletter_server.v1 import solver_pb2 as pb

MAX_REPUTATIONS = 200
RIVALS_NUMBERS = {model: pb.Rivals.Value(f"RIVALS_{model.upper()}") for model in MODELS}

_MODELS = {pb.RIVALS_UNSPECIFIED: None} | {n: model for model, n in RIVALS_NUMBERS.items()}


class Options(TypedDict):
    """`None` leaves the default to the library."""

    rivals: Rivals | None
    search: bool | None


class _Request(Protocol):
    rivals: pb.Rivals.ValueType
    search: bool

    def HasField(self, field_name: Literal["search"]) -> bool: ...


def read_options(request: _Request) -> Options:
    search = request.search if request.HasField("search") else None
    return {"rivals": read_rivals(request.rivals), "search": search}


def read_reputations(messages: Sequence[pb.Reputation]) -> Reputations:
    if len(messages) > MAX_REPUTATIONS:
        raise invalid("reputations", f"give at most {MAX_REPUTATIONS}")
    if not all(0 <= kind.probability <= 1 for each in messages for kind in each.types):
        raise invalid("reputations", "a probability is from 0 to 1")
    return {each.name: {kind.name: kind.probability for kind in each.types} for each in messages}


def read_rivals(number: pb.Rivals.ValueType) -> Rivals | None:
    if number not in _MODELS:
        known = ", ".join(map(pb.Rivals.Name, RIVALS_NUMBERS.values()))
        raise invalid("rivals", f"there is no rival model {number}: choose {known}")
    return _MODELS[number]


def write_rivals(name: str | None) -> pb.Rivals.ValueType:
    for number, model in _MODELS.items():
        if model == name:
            return number
    raise invalid("rivals", f"there is no rival model {name!r:.40}: choose {', '.join(MODELS)}")
