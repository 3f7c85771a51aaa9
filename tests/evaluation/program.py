"""A program for the tests. Its argument says how it misbehaves, from its third question on."""

import json
import os
import sys
import time
from pathlib import Path

fault, *notes = sys.argv[1:]
for folder in notes:
    Path(folder, str(os.getpid())).touch()

for number, line in enumerate(sys.stdin):
    question = json.loads(line)
    legal = question["legal"]
    answer = json.dumps({"move": legal[0]})
    if fault == "lead":
        position = question["position"]
        answer = json.dumps({"move": legal[(position["lead"] + position["started"]) % len(legal)]})
    elif fault == "uniform":
        answer = json.dumps({"moves": dict.fromkeys(legal, 1 / len(legal))}) + "\r\n"
    elif fault == "tell":
        print(line, end="", file=sys.stderr, flush=True)
    elif fault == "alternate":
        answer = json.dumps({"move": legal[number % 11 % len(legal)]})
    elif number < 2:
        pass
    elif fault == "crash":
        sys.exit("\x1b[31mout of cheese")
    elif fault == "hang":
        time.sleep(600)
    elif fault in ("flood", "lines", "errors"):
        while True:
            stream = sys.stderr if fault == "errors" else sys.stdout
            stream.write((answer + "\n" * (fault == "lines")) * 1000)
    else:
        answer = fault
    print(answer, flush=True)
