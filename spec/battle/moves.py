"""The commands that `explore` tries in `battle`."""

from typing import Any

# Time has no end, so exploring stops at a horizon.
HORIZON_MS = 1000
STRIDE_MS = 250


def moves(config: dict[str, Any], state: dict[str, Any]) -> list[dict[str, Any]]:
    """Let time pass, or have an idle unit begin a cast that it has not yet completed."""
    if state["time"] >= HORIZON_MS:
        return []
    units = sorted(state["units"].values(), key=lambda unit: unit["id"])
    casts = [
        {"cast": {"unit": unit["id"], "ability": ability, "target": target["id"], "point": target["at"]}}
        for unit in units
        for ability in sorted(config.get("abilities", {}))
        if unit["phase"] == "idle" and ability not in unit["ready"]
        for target in units
    ]
    return [{"advance": STRIDE_MS}, *casts]
