"""HTML built as a tree, so that text can only ever be text."""

import json
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from ...core.values import Json
from ..wording import visible


def tag(name: str, /, *children: Element | str | None, **attributes: str) -> Element:
    """An element. `name` may carry classes, as in `td.value`; `_` in an attribute's name stands for `-`."""
    name, *classes = name.split(".")
    element = Element(name, {key.replace("_", "-"): visible(value) for key, value in attributes.items()})
    if classes:
        element.set("class", " ".join(classes))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + visible(child)
        elif child:
            element.text = (element.text or "") + visible(child)
    return element


def table(name: str, headings: list[str], rows: list[Element]) -> Element:
    head = tag("tr", *(tag("th", heading, scope="col") for heading in headings))
    return tag(f"table.{name}", tag("thead", head), tag("tbody", *rows))


def data(value: Json, **attributes: str) -> Element:
    """JSON for a program to read. A script's text is not escaped by the writer, so `<` is escaped here."""
    element = tag("script", type="application/json", **attributes)
    element.text = json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
    return element


def section(title: str, *children: Element | None) -> Element:
    return tag("section", tag("h2", title), *children)


def folded(title: str, *children: Element) -> Element:
    return tag("details.folded", tag("summary", title), *children)


def facts(texts: Mapping[str, str], style: str = "") -> Element:
    parts = (part for name, text in texts.items() for part in (tag("dt", name), tag("dd", text)))
    return tag(f"dl.{style}" if style else "dl", *parts)
