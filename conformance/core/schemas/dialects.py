"""Rewrites a schema file as JSON Schema 2020-12, so that nothing else has to know the older dialects."""

import re
from collections.abc import Callable
from urllib.parse import quote, unquote, urldefrag, urljoin

from ..values import ABSENT, Json, lookup, pointer, walk

_BEFORE_2019 = re.compile(r"json-schema\.org/draft-0[4-7]/")
_ANCHOR = re.compile(r"#[A-Za-z_][-\w.]*", re.ASCII)
_TUPLE_ITEM = re.compile(r"(?<!/properties)/items(?=/\d+(/|$))")
_HOLD_SCHEMAS = {
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "propertyNames", "contains", "prefixItems"),
    *("items", "additionalItems", "unevaluatedItems", "additionalProperties", "unevaluatedProperties"),
}
_NAME_SCHEMAS = {
    "$defs",
    "definitions",
    "properties",
    "patternProperties",
    "dependentSchemas",
    "dependencies",
}
_KEPT_BESIDE_A_REFERENCE = {"$ref", "$id", "$defs", "definitions", "default", "examples", "discriminator"}


def upgraded(document: Json, uri: str) -> Json:
    """The schema in the file at `uri`, without its `$schema` or its root `$id`.

    With `$schema`, jsonschema would swap in its own validator for ours. With a root `$id`, references to
    neighbouring files would leave the folder, so those that rely on it are rewritten.
    """
    if not isinstance(document, dict):
        return document
    schema = _upgraded(document, "", _locator(document, uri))
    schema.pop("$id", None)
    return schema


def _locator(document: dict[str, Json], uri: str) -> Callable[[str], str]:
    """Turns a reference that relies on an `$id` into one that needs no root `$id`."""
    names = [(keys[:-1], name) for keys, name in walk(document) if keys[-1:] == ("$id",)]
    names = [(keys, name) for keys, name in names if isinstance(name, str)]
    # TypeBox lets an `$id` be any text, even one that looks like a JSON Pointer.
    pointers = {name: f"{uri}#{quote(pointer(keys))}" for keys, name in names if name.startswith("#/")}
    root = urldefrag(dict(names).get((), "")).url
    places = {urljoin(root, name): urljoin(uri, name) for _, name in names}
    places |= {urljoin(root, root): uri, root: uri}
    folder = urljoin(root, ".") if "://" in root else None

    def locate(reference: str) -> str:
        address, fragment = urldefrag(reference)
        if lookup(document, unquote(fragment)) is ABSENT and reference in pointers:
            return pointers[reference]
        if not (root and address):
            return reference
        if place := places.get(address) or places.get(urljoin(root, address)):
            return f"{place}#{fragment}"
        return (
            urljoin(uri, reference.removeprefix(folder))
            if folder and reference.startswith(folder)
            else reference
        )

    return locate


def _upgraded(schema: Json, dialect: str, locate: Callable[[str], str]) -> Json:
    """A subschema in today's dialect. Anything that is no schema is left for a later check to find."""
    if isinstance(schema, list):
        return [_upgraded(each, dialect, locate) for each in schema]
    if not isinstance(schema, dict):
        return schema
    dialect = str(schema.get("$schema", dialect))
    keywords = {}
    for keyword, value in schema.items():
        if keyword in _HOLD_SCHEMAS:
            keywords[keyword] = _upgraded(value, dialect, locate)
        elif keyword in _NAME_SCHEMAS and isinstance(value, dict):
            keywords[keyword] = {name: _upgraded(each, dialect, locate) for name, each in value.items()}
        elif keyword != "$schema":
            keywords[keyword] = value

    _from_any_dialect(keywords)
    if isinstance(keywords.get("$ref"), str):
        keywords["$ref"] = _TUPLE_ITEM.sub("/prefixItems", locate(keywords["$ref"]))
    if "draft/2019-09/" in dialect:
        _from_2019(keywords)
    return _from_before_2019(keywords) if _BEFORE_2019.search(dialect) else keywords


def _from_any_dialect(keywords: dict[str, Json]) -> None:
    """Rewrite the old forms that have one meaning. TypeBox and OpenAPI use them and name no dialect."""
    if isinstance(keywords.get("items"), list) and "prefixItems" not in keywords:
        keywords["prefixItems"] = keywords.pop("items")
        if "additionalItems" in keywords:
            keywords["items"] = keywords["additionalItems"]
    if keywords.get("prefixItems") == []:
        del keywords["prefixItems"]
    for bound, flag in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if isinstance(keywords.get(flag), bool) and keywords.pop(flag) and bound in keywords:
            keywords[flag] = keywords.pop(bound)
    if keywords.get("nullable") is True and isinstance(kind := keywords.get("type"), str) and kind != "null":
        keywords["type"] = [kind, "null"]
    if isinstance(name := keywords.get("$id"), str) and name.startswith("#"):
        del keywords["$id"]
        if _ANCHOR.fullmatch(name):
            keywords["$anchor"] = name[1:]


def _from_2019(keywords: dict[str, Json]) -> None:
    keywords.pop("$recursiveAnchor", None)
    if keywords.pop("$recursiveRef", None):
        keywords["$dynamicRef"] = "#"


def _from_before_2019(keywords: dict[str, Json]) -> dict[str, Json]:
    if "$ref" in keywords:
        keywords = {name: value for name, value in keywords.items() if name in _KEPT_BESIDE_A_REFERENCE}
    if isinstance(dependencies := keywords.get("dependencies"), dict):
        for name, needed in dependencies.items():
            keyword = "dependentRequired" if isinstance(needed, list) else "dependentSchemas"
            keywords[keyword] = {**keywords.get(keyword, {}), name: needed}
    return keywords
