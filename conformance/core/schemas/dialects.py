"""Rewriting a schema file as JSON Schema 2020-12, so that nothing else has to know the older dialects."""

import re
from collections.abc import Callable
from urllib.parse import urldefrag, urljoin

from ..values import Json, walk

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
    """Turns a reference to something that the file names with `$id` into one that needs no root `$id`."""
    root = document.get("$id")
    if not isinstance(root, str) or not (root := urldefrag(root).url):
        return lambda reference: reference
    names = [name for keys, name in walk(document) if keys[-1:] == ("$id",) and isinstance(name, str)]
    places = {urljoin(root, name): urljoin(uri, name) for name in names} | {
        urljoin(root, root): uri,
        root: uri,
    }

    def locate(reference: str) -> str:
        address, fragment = urldefrag(reference)
        place = address and (places.get(address) or places.get(urljoin(root, address)))
        return f"{place}#{fragment}" if place else reference

    return locate


def _upgraded(schema: Json, dialect: str, locate: Callable[[str], str]) -> Json:
    """Anything that is not a schema is left for the check of the schema to find."""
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

    # TypeBox names no dialect, but a list here has only ever meant a tuple.
    if isinstance(keywords.get("items"), list) and "prefixItems" not in keywords:
        if prefix := keywords.pop("items"):
            keywords["prefixItems"] = prefix
        if "additionalItems" in keywords:
            keywords["items"] = keywords["additionalItems"]
    if isinstance(keywords.get("$ref"), str):
        keywords["$ref"] = _TUPLE_ITEM.sub("/prefixItems", locate(keywords["$ref"]))
    if "draft/2019-09/" in dialect:
        _from_2019(keywords)
    return _from_before_2019(keywords) if _BEFORE_2019.search(dialect) else keywords


def _from_2019(keywords: dict[str, Json]) -> None:
    keywords.pop("$recursiveAnchor", None)
    if keywords.pop("$recursiveRef", None):
        keywords["$dynamicRef"] = "#"


def _from_before_2019(keywords: dict[str, Json]) -> dict[str, Json]:
    if "$ref" in keywords:
        keywords = {name: value for name, value in keywords.items() if name in _KEPT_BESIDE_A_REFERENCE}
    name = keywords.get("$id")
    if isinstance(name, str) and name.startswith("#"):
        del keywords["$id"]
        if _ANCHOR.fullmatch(name):
            keywords["$anchor"] = name[1:]
    if isinstance(dependencies := keywords.get("dependencies"), dict):
        for name, needed in dependencies.items():
            keyword = "dependentRequired" if isinstance(needed, list) else "dependentSchemas"
            keywords[keyword] = {**keywords.get(keyword, {}), name: needed}
    for bound, flag in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if isinstance(keywords.get(flag), bool) and keywords.pop(flag) and bound in keywords:
            keywords[flag] = keywords.pop(bound)
    return keywords
