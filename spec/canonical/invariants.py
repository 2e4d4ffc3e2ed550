"""What holds in every state of `canonical`, checked by reading the text back."""

import json
from collections.abc import Iterator
from typing import Any


def check(config: object, state: dict[str, Any]) -> Iterator[str]:
    if state["text"] is None:
        return
    key_lists: list[list[bytes]] = []

    def note_keys(members: list[tuple[str, object]]) -> None:
        key_lists.append([key.encode("utf-16-be", "surrogatepass") for key, _ in members])

    try:
        json.loads(state["text"], object_pairs_hook=note_keys)
    except ValueError:
        yield "the text is JSON"
    if any(keys != sorted(set(keys)) for keys in key_lists):
        yield "keys are distinct and in order of UTF-16 code units"
