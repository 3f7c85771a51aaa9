"""The gRPC transport, with health and reflection."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

import grpc
from google.protobuf.message import DecodeError, Message
from google.rpc import error_details_pb2, status_pb2
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from grpc_status import rpc_status

from loveletter.errors import LoveLetterError
from loveletter_server.errors import ServiceError, write_error
from loveletter_server.runtime.gate import Caller, Gate
from loveletter_server.runtime.settings import MAX_REQUEST_BYTES, Address, Security
from loveletter_server.transport.methods import COACH, SOLVER, Method

# Beyond the gate's places, for health checks and for turning callers away.
_SPARE_THREADS = 32
_SERVICES = SOLVER.full_name, COACH.full_name
_OPTIONS = (
    ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
    # By default a second server would silently share the port.
    ("grpc.so_reuseport", 0),
    # Pings find a caller who has vanished, and so end their job.
    ("grpc.keepalive_time_ms", 60_000),
)


class GrpcServer:
    """It listens as soon as it is made, and reports `NOT_SERVING` until told otherwise."""

    def __init__(
        self, methods: list[Method], gate: Gate, address: Address, security: Security
    ) -> None:
        self._gate = gate
        threads = gate.capacity + _SPARE_THREADS
        self._server = server = grpc.server(
            ThreadPoolExecutor(threads, thread_name_prefix="grpc"),
            interceptors=[_TokenCheck(security, gate, methods)] if security.token else [],
            options=_OPTIONS,
            maximum_concurrent_rpcs=threads,
        )
        for service in _SERVICES:
            handlers = {m.name: _handler(m, gate) for m in methods if m.service == service}
            server.add_generic_rpc_handlers(
                [grpc.method_handlers_generic_handler(service, handlers)]
            )
        self._health = health.HealthServicer()
        self._report(health_pb2.HealthCheckResponse.NOT_SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, server)
        names = *_SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME
        reflection.enable_server_reflection(names, server)
        self.address = self._bind(address, security)
        server.start()

    def report_serving(self) -> None:
        self._report(health_pb2.HealthCheckResponse.SERVING)

    def report_stopping(self) -> None:
        self._health.enter_graceful_shutdown()

    def stop(self, grace_seconds: float) -> None:
        """Takes no new calls, and gives those in flight some time to finish."""
        stopped = self._server.stop(grace_seconds)
        # A health watch never finishes, so it is not waited for.
        while not stopped.wait(0.1):
            if self._gate.is_idle:
                self._server.stop(1).wait()

    def _report(self, status: Any) -> None:
        for name in (health.OVERALL_HEALTH, *_SERVICES):
            self._health.set(name, status)

    def _bind(self, address: Address, security: Security) -> Address:
        address.listen("--grpc").close()  # gRPC would not say why it failed.
        try:
            if tls := security.tls:
                pair = tls.key.read_bytes(), tls.certificate.read_bytes()
                credentials = grpc.ssl_server_credentials([pair])
                port = self._server.add_secure_port(str(address), credentials)
            else:
                port = self._server.add_insecure_port(str(address))
        except RuntimeError:
            hint = " with this certificate and key" if security.tls else ""
            raise LoveLetterError(f"gRPC cannot listen on {address}{hint}") from None
        return address._replace(port=port)


def _handler(method: Method, gate: Gate) -> "grpc.RpcMethodHandler[bytes, bytes]":
    def answer(data: bytes, context: grpc.ServicerContext) -> Any:
        caller = _caller(context, gate)
        try:
            with gate.admit(method.name, caller):
                return method.answer(_parse(method, data), caller).SerializeToString()
        except ServiceError as error:
            _abort(context, error)

    def stream(data: bytes, context: grpc.ServicerContext) -> Iterator[bytes]:
        caller = _caller(context, gate)
        try:
            with gate.admit(method.name, caller, is_job=method.is_job):
                for response in method.answer(_parse(method, data), caller):
                    yield response.SerializeToString()
        except ServiceError as error:
            _abort(context, error)

    if method.is_stream:
        return grpc.unary_stream_rpc_method_handler(stream)
    return grpc.unary_unary_rpc_method_handler(answer)


def _parse(method: Method, data: bytes) -> Message:
    """Left to gRPC, a malformed request would be the server's own `INTERNAL` error."""
    try:
        return method.request_type.FromString(data)
    except DecodeError:
        message = f"the request is not a {method.request_type.DESCRIPTOR.full_name}"
        raise ServiceError(grpc.StatusCode.INVALID_ARGUMENT, message) from None


def _caller(context: grpc.ServicerContext, gate: Gate) -> Caller:
    deadline = time.monotonic() + context.time_remaining()
    authorization = _authorization(context.invocation_metadata())
    return Caller(authorization, deadline, context.is_active, gate.is_serving)


def _authorization(metadata: Any) -> str | None:
    return next((value for key, value in metadata if key == "authorization"), None)


def _abort(context: grpc.ServicerContext, error: ServiceError) -> NoReturn:
    status = status_pb2.Status(code=error.code.value[0], message=str(error))
    status.details.add().Pack(write_error(error))
    if error.field:
        violation = {"field": error.field, "description": error.message}
        status.details.add().Pack(error_details_pb2.BadRequest(field_violations=[violation]))
    context.abort_with_status(rpc_status.to_status(status))


class _TokenCheck(grpc.ServerInterceptor):
    """Turns a stranger away from all but health, without waiting for a request to arrive."""

    def __init__(self, security: Security, gate: Gate, methods: list[Method]) -> None:
        self._labels = {method.path: method.name for method in methods}
        self._security = security
        self._gate = gate

    def intercept_service(
        self, continuation: Callable[[grpc.HandlerCallDetails], Any], call: grpc.HandlerCallDetails
    ) -> Any:
        service = call.method.removeprefix("/").partition("/")[0]
        if service == health.SERVICE_NAME or self._security.accepts(
            _authorization(call.invocation_metadata)
        ):
            return continuation(call)

        def refuse(_: object, context: grpc.ServicerContext) -> None:
            _abort(context, self._gate.turn_away(self._labels.get(call.method, "other")))

        return grpc.stream_unary_rpc_method_handler(refuse)
