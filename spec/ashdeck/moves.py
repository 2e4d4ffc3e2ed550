"""The commands that `explore` tries in `ashdeck`."""

from typing import Any


def moves(config: dict[str, Any], state: dict[str, Any]) -> list[str]:
    if state["over"] or state["turn"] > config["params"]["turnLimit"]:
        return ["p0", "e"]  # Rule 2 treats all commands alike, so one of each kind will do.
    # Twin cards leave the hand in different orders, so each place counts. The one past the end is rejected.
    return [f"p{index}" for index in range(len(state["hand"]) + 1)] + ["e"]
