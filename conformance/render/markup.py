"""HTML built as a tree, so that text can only ever be text."""

from xml.etree.ElementTree import Element

from .wording import visible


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
