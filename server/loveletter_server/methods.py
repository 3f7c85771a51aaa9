"""The contract's methods, each paired with the member of `Service` that answers it."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from loveletter_server.caller import Caller
from loveletter_server.service import Service
from loveletter_server.v1 import solver_pb2 as pb

CONTRACT = pb.DESCRIPTOR.services_by_name["SolverService"]


class Method(NamedTuple):
    name: str
    request_type: type[Message]
    is_job: bool
    """A job answers with an iterator of messages, and any other method with one message."""
    answer: Callable[[Message, Caller], Any]


def methods_of(service: Service) -> list[Method]:
    """`RecommendMove` is answered by `service.recommend_move`, and so on."""
    return [
        Method(
            method.name,
            GetMessageClass(method.input_type),
            method.server_streaming,
            getattr(service, re.sub(r"\B([A-Z])", r"_\1", method.name).lower()),
        )
        for method in CONTRACT.methods
    ]
