"""A client that follows a battle from its events alone (RULES.md, "Events"). It knows no definitions."""

from collections.abc import Sequence
from typing import Any, cast

from .state import TABLES, Event, State


def follow(state: State, events: Sequence[Event]) -> State:
    """Give the state after one command's events. Events that were seen already are skipped."""
    news = [event for event in events if event["n"] >= state["nextEvent"]]
    if not news:
        return state
    after: dict[str, Any] = {**state, **{table: dict(state[table]) for table in TABLES}, "events": news}
    for event in news:
        if event["n"] != after["nextEvent"]:
            raise ValueError(f"event {after['nextEvent']} is missing")
        after.update(time=event["time"], nextEvent=event["n"] + 1)
        key = str(event["id"])
        if "add" in event:
            after[event["add"]][key] = event["set"]
            after["nextId"] = event["id"] + 1
        elif "drop" in event:
            del after[event["drop"]][key]
        elif event["id"] == 0:
            after.update(event.get("set", {}))
        elif "set" in event:
            [objects] = (after[table] for table in TABLES if key in after[table])
            objects[key] = objects[key] | event["set"]
    return cast(State, after)
