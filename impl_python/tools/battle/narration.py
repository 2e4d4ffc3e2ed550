"""A battle in words. Like any client, it learns what happens from the events alone."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from ...battle import Event, Rejected, State, empty_state, execute, follow, load, start
from ...errors import InvalidInput
from ...formulas import FIXED

# Each is formatted with the event's `set` and `note`, and `who` it is about.
_SENTENCES = {
    "round": "round {round} begins",
    "ready": "{who} is ready, with {hp} HP and {mana} mana",
    "spawn": "{who} appears at {at} on team {team}",
    "attach": "{holder} gains {who}",
    "reapply": "{who} is reapplied, at {stacks} stack(s)",
    "detach": "{who} is gone",
    "open": "{who} opens at {at}",
    "close": "{who} closes",
    "enter": "{who} enters {area}",
    "leave": "{who} leaves {area}",
    "windUp": "{who} winds up {order[ability]}",
    "cast": "{who} casts {ability}, leaving {mana} mana",
    "fail": "{who} fails to cast: {reason}",
    "check": "{who} is checked; obstacle: {reason}",
    "backSwing": "{who} ends its channel",
    "move": "{who} sets off for {order[point]}",
    "queue": "{who} queues an order",
    "cancel": "{who} has its order cancelled",
    "idle": "{who} is idle",
    "damage": "{who} takes {amount}{flags} damage from {by}, leaving {hp} HP",
    "heal": "{who} is healed for {amount} by {by}, to {hp} HP",
    "mana": "{who} has {mana} mana",
    "death": "{who} dies",
    "launch": "{who} is launched from {at}",
    "drag": "{who} is dragged to {at}",
    "hit": "{who} hits",
    "vanish": "{who} vanishes",
    "limit": "limit: callbacks are nested too deep for {who} to run {point}",
}
_MINOR_SENTENCES = {
    "advance": "time has passed",
    "begin": "{who} begins",
    "pulse": "{who} pulses",
    "end": "{who} ends",
    "use": "{who} spends a use",
    "step": "{who} steps to {at}",
    "fly": "{who} flies to {at}",
}


def printable(text: str) -> str:
    """Escape what a terminal would obey, since names come from the user's file."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def narrate(config: object, commands: Sequence[object], *, everything: bool) -> Iterator[str]:
    rules = load(config)
    state = start(rules)
    narrator = _Narrator(everything)
    yield from narrator.tell(state["events"])
    for number, command in enumerate(commands, 1):
        try:
            state = execute(rules, state, command)
        except Rejected as rejection:
            text = json.dumps(command, ensure_ascii=False)
            yield f"{state['time']:>7}  rejected ({rejection}): {text}"
        except InvalidInput as error:
            raise InvalidInput(error.code, f"command {number}: {error}") from None
        else:
            yield from narrator.tell(state["events"])
    yield ""
    for unit in state["units"].values():
        health = f"{unit['hp']} HP, {unit['mana']} mana" if unit["alive"] else "dead"
        yield f"{'end':>7}  {narrator.names[unit['id']]}: {health}, at {unit['at']}"


class _Narrator:
    def __init__(self, everything: bool) -> None:
        self.sentences = _SENTENCES | _MINOR_SENTENCES if everything else _SENTENCES
        self.seen: State = empty_state()
        self.names: dict[int | None, str] = {None: "the terrain"}

    def tell(self, events: Sequence[Event]) -> Iterator[str]:
        for event in events:
            if "add" in event:
                name = event["set"].get("name", event["add"].removesuffix("s"))
                self.names[event["id"]] = f"{name}#{event['id']}"
            if sentence := self._sentence(event):
                yield f"{event['time']:>7}  {sentence}{self._cause(event)}"
            self.seen = follow(self.seen, [event])

    def _cause(self, event: Event) -> str:
        """Name the buff, area or projectile behind an event. A unit is named in the sentence already."""
        cause = event["cause"]
        return (
            "" if cause in (0, event["id"]) or str(cause) in self.seen["units"] else f" ({self.names[cause]})"
        )

    def _sentence(self, event: Event) -> str:
        facts: dict[str, Any] = {
            **event.get("set", {}),
            **event.get("note", {}),
            "who": self.names.get(event["id"]),
        }
        if event["type"] == "stats":
            changes = ", ".join(_changes(dict(self.seen["units"][str(event["id"])]), facts))
            return changes and f"{facts['who']} now has {changes}"
        facts |= {field: self.names[facts[field]] for field in ("by", "holder", "area") if field in facts}
        facts["flags"] = "".join(f" {flag}" for flag in facts.get("flags", ()))
        facts["reason"] = facts.get("reason") or "none"
        return self.sentences.get(event["type"], "").format_map(facts)


def _changes(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    for name, value in after["attributes"].items():
        if value != before["attributes"][name]:
            yield f"{name} {FIXED.format(value)}"
    for field in ("hp", "mana", "form"):
        if after[field] != before[field]:
            yield f"{field} {after[field]}"
    if after["tags"] != before["tags"]:
        yield f"tags [{', '.join(after['tags'])}]"
