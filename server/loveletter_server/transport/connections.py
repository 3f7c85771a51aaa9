"""HTTP connections, which cannot keep their places by saying nothing."""

import asyncio
import time

from uvicorn.protocols.http.h11_impl import H11Protocol

SECONDS_TO_ASK = 10


class Connection(H11Protocol):
    """It has a while to send each request's headers. In a crowd, the longest silent is dropped."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_request()
        if self.limit_concurrency and len(self.connections) >= self.limit_concurrency:
            ours = (each for each in self.connections if isinstance(each, Connection))
            silent = (each for each in ours if not each._is_being_answered)
            min(silent, key=lambda each: each._silent_since)._drop()

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._expect_request()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        """A request that has not all arrived is not a call in flight."""
        if self._has_request and not self._is_being_answered:
            self._drop()
        else:
            super().shutdown()

    @property
    def _has_request(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    @property
    def _is_being_answered(self) -> bool:
        return self._has_request and not self.cycle.more_body

    def _expect_request(self) -> None:
        self._silent_since = time.monotonic()
        self._timer = self.loop.call_later(SECONDS_TO_ASK, self._close_if_silent)

    def _close_if_silent(self) -> None:
        if not self._has_request:
            self.transport.close()

    def _drop(self) -> None:
        self.connections.discard(self)
        self.transport.abort()
