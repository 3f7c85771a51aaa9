"""The contract's methods, each paired with the member of a service that answers it."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from loveletter_server.runtime.gate import Caller
from loveletter_server.v1 import coach_pb2, solver_pb2

SOLVER = solver_pb2.DESCRIPTOR.services_by_name["SolverService"]
COACH = coach_pb2.DESCRIPTOR.services_by_name["CoachService"]


class Method(NamedTuple):
    service: str
    """Such as `loveletter.v1.SolverService`."""
    name: str
    request_type: type[Message]
    is_stream: bool
    """A stream answers with an iterator of messages, and any other method with one message."""
    answer: Callable[[Message, Caller], Any]

    @property
    def is_job(self) -> bool:
        """A job runs in a process of its own, so it takes no turn among the slow calls."""
        return self.name == "ComputeExploitability"

    @property
    def path(self) -> str:
        return f"/{self.service}/{self.name}"


def methods_of(contract: ServiceDescriptor, service: object) -> list[Method]:
    """`RecommendMove` is answered by `service.recommend_move`, and so on."""
    return [
        Method(
            contract.full_name,
            method.name,
            GetMessageClass(method.input_type),
            method.server_streaming,
            getattr(service, re.sub(r"\B([A-Z])", r"_\1", method.name).lower()),
        )
        for method in contract.methods
    ]
