"""Suites and adapters in memory, for tests of the search and the executor that start no process."""

import json

from conformance.adapter import conversation
from conformance.project.implementation import Implementation
from conformance.project.suite import Suite
from conformance.transport.connection import Connection
from conformance.transport.launcher import Launcher, Timeouts


def suite_in(folder, *, config=True, command=True, settings=""):
    """A suite named `game`, whose reference is `model`."""
    (spec := folder / "spec/game").mkdir(parents=True, exist_ok=True)
    for part, schema in {"config": config, "command": command, "state": True}.items():
        (spec / f"{part}.schema.json").write_text(json.dumps({} if schema is True else schema))
    (spec / "suite.toml").write_text(settings)
    (folder / "vectors/game").mkdir(parents=True, exist_ok=True)
    return Suite(spec, folder / "vectors/game", "model")


def connected(engine, name="model", *, without=(), requests=None):
    """A connection to an engine behind the adapter library, which does not offer the capabilities `without`.

    Each request to run cases is added to `requests`.
    """

    def start():
        reply = conversation({"game": engine})

        def answer(line):
            if (request := json.loads(line))["op"] != "hello":
                if requests is not None:
                    requests.append(request)
                return reply(line)
            offered = json.loads(reply(line))["suiteCapabilities"]["game"]
            kept = [capability for capability in offered if capability not in without]
            return json.dumps({"protocol": 1, "suites": ["game"], "capabilities": kept}).encode()

        return answer

    return Connection(Launcher(Timeouts()), Implementation(name, (), None, in_memory=start))
