"""The server as a process of its own, for the benchmarks that measure it."""

import contextlib
import json
import subprocess
import sys
import threading
import time
import urllib.request
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from prometheus_client.parser import text_string_to_metric_families


class Server(NamedTuple):
    process: "subprocess.Popen[str]"
    grpc: str
    http: str
    metrics: str
    seconds_to_serve: float

    def metric(self, name: str) -> float:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://{self.metrics}/metrics") as page:
            families = text_string_to_metric_families(page.read().decode())
        samples = (sample for family in families for sample in family.samples)
        return next((sample.value for sample in samples if sample.name == name), float("nan"))


@contextlib.contextmanager
def running(*options: str, environment: Mapping[str, str] | None = None) -> Iterator[Server]:
    command = [sys.executable, "-P", "-m", "loveletter_server", "--log-format=json", *options]
    command += ["--grpc=127.0.0.1:0", "--http=127.0.0.1:0", "--metrics=127.0.0.1:0"]
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=environment
    ) as process:
        try:
            log, told = process.stderr or (), dict[str, str]()
            for line in log:
                told |= json.loads(line) if line.startswith("{") else {}
                if told.get("message") == "serving":
                    break
            else:
                sys.exit(f"the server did not start: {told}")
            seconds = time.perf_counter() - started
            # Each refusal is logged, and a full pipe would stop the server.
            threading.Thread(target=list, args=(log,), daemon=True).start()
            yield Server(process, told["grpc"], told["http"], told["metrics"], seconds)
        finally:
            process.terminate()
            process.wait()
