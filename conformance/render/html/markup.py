"""HTML built as a tree, so that text can only ever be text."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element

from ...core.values import Json
from ..wording import visible

_QUOTED_OR_CODE = re.compile(r'"(?:\\.|[^"\\\n])*"|(?<!`)`([^`\n]+)`(?!`)')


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


def prose(message: str) -> Iterator[Element | str]:
    """A message with what it has in backticks as code. A value in double quotes keeps its own backticks."""
    done = 0
    for found in _QUOTED_OR_CODE.finditer(message):
        if found[1]:
            yield message[done : found.start()]
            yield tag("code", found[1])
            done = found.end()
    yield message[done:]


def paragraph(message: str) -> Element:
    """A message as a paragraph, with its code marked."""
    return tag("p.note", *prose(message))


def table(style: str, headings: Iterable[str], rows: Iterable[Element]) -> Element:
    """A table of this class, with a row of headings."""
    head = tag("tr", *(tag("th", heading, scope="col") for heading in headings))
    return tag(f"table.{style}", tag("thead", head), tag("tbody", *rows))


def data(value: Json, **attributes: str) -> Element:
    """JSON for a program to read. A script's text is not escaped by the writer, so `<` is escaped here."""
    element = tag("script", type="application/json", **attributes)
    element.text = json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
    return element


def section(title: str, *children: Element | None) -> Element:
    """A part of the page, with an id that is made from its title."""
    return tag("section", tag("h2", title), *children, id=re.sub(r"\W+", "-", title.lower()))


def folded(title: str, *children: Element | None, opened: bool = False) -> Element:
    """Content that the reader can show or hide by its title."""
    return tag("details.folded", tag("summary", title), *children, **({"open": ""} if opened else {}))


def facts(texts: Mapping[str, str], style: str = "") -> Element:
    """A list of names, each with its text as it stands."""
    parts = (part for name, text in texts.items() for part in (tag("dt", name), tag("dd", text)))
    return tag(f"dl.{style}" if style else "dl", *parts)
