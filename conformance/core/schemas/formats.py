"""Checks the values that the harness makes up against a schema's `format` keyword."""

import base64
import ipaddress
import re
from collections.abc import Callable
from datetime import date, datetime, time

from ..values import Json

INTEGER_RANGES = {
    **{f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64, 128)},
    **{f"uint{bits}": (0, 2**bits - 1) for bits in (8, 16, 32, 64, 128)},
    "int": (-(2**63), 2**63 - 1),
    "uint": (0, 2**64 - 1),
}

_NUMERAL = re.compile(r"0|-?[1-9][0-9]{0,39}")
_DATE = r"\d{4}-\d\d-\d\d"
_TIME = r"\d\d:\d\d:\d\d(\.\d+)?"
_OFFSET = r"(Z|[+-]\d\d:[0-5]\d)"
_HOST = r"[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?)*"
_URI = r"[a-zA-Z][a-zA-Z0-9+.-]*:[!#-;=?-\[\]_a-z~]*"


def _uuid(version: str) -> str:
    digit = "[0-9a-fA-F]"
    variant = digit if version == digit else "[89abAB]"
    return f"{digit}{{8}}-{digit}{{4}}-{version}{digit}{{3}}-{variant}{digit}{{3}}-{digit}{{12}}"


# The outline of each kind of text, and a parser that raises ValueError where the outline is not enough.
_TEXTS: dict[str, tuple[str, Callable[[str], object]]] = {
    "uuid": (_uuid("[0-9a-fA-F]"), str),
    **{f"uuid{version}": (_uuid(version), str) for version in "1345678"},
    "date": (_DATE, date.fromisoformat),
    "time": (f"{_TIME}{_OFFSET}?", time.fromisoformat),
    "date-time": (f"{_DATE}T{_TIME}{_OFFSET}?", datetime.fromisoformat),
    "partial-date-time": (f"{_DATE}T{_TIME}", datetime.fromisoformat),
    "duration": (
        r"-?P(?=.)(\d{1,6}W|(\d{1,4}Y)?(\d{1,4}M)?(\d{1,6}D)?(T(?=.)(\d{1,6}H)?(\d{1,6}M)?([\d.]{1,12}S)?)?)",
        str,
    ),
    "email": (rf"[\w+'-]+(\.[\w+'-]+)*@{_HOST}", str),
    "hostname": (_HOST, str),
    "ipv4": (".*", ipaddress.IPv4Address),
    "ipv6": (".*", ipaddress.IPv6Address),
    "uri": (_URI, str),
    "base64": (".*", lambda text: base64.b64decode(text, validate=True)),
}
_SYNONYMS = {
    "guid": "uuid",
    "idn-email": "email",
    "idn-hostname": "hostname",
    "ip": "ipv4",
    "ipvanyaddress": "ipv4",
    "url": "uri",
    "iri": "uri",
    "byte": "base64",
}


def text_format(name: str) -> str | None:
    """The usual name of a format of strings, or `None` for one that is not known here."""
    name = _SYNONYMS.get(name, name)
    return name if name in _TEXTS else None


def keeps_to(name: str, value: Json) -> bool:
    """Whether a value has a format. One that is not known here, or is for another type, admits anything."""
    if name in INTEGER_RANGES:
        least, most = INTEGER_RANGES[name]
        if isinstance(value, str):  # As OpenAPI and Protocol Buffers send 64 bits.
            return bool(_NUMERAL.fullmatch(value)) and least <= int(value) <= most
        return type(value) not in (int, float) or bool(least <= value <= most)
    if not isinstance(value, str) or not (known := text_format(name)):
        return True
    outline, parse = _TEXTS[known]
    try:
        parse(value)
    except ValueError:
        return False
    return re.fullmatch(outline, value, re.ASCII) is not None
