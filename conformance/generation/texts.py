"""Make strings in a schema's `format`."""

import base64
from collections.abc import Callable
from datetime import date, timedelta
from ipaddress import IPv4Address, IPv6Address
from random import Random
from uuid import UUID

from ..core.schemas.formats import INTEGER_RANGES, text_format
from .scalars import Scale, draw_integer, draw_text

# Leap days, the ends of years, a change of the clocks, and where 32 bits of seconds begin and end.
_AWKWARD_DAYS = (
    "2024-02-29",
    "2000-02-29",
    "2100-02-28",
    "2023-12-31",
    "2024-03-31",
    "1970-01-01",
    "2038-01-19",
)


def draw_formatted(name: str, random: Random, scale: Scale) -> str | None:
    """A string in the format of this name, or `None` for one that is not known here."""
    if name in INTEGER_RANGES:
        return str(draw_integer(random, scale, *INTEGER_RANGES[name]))
    known = text_format(name)
    if known and known.startswith("uuid"):
        digits = str(UUID(int=random.getrandbits(128), version=4))
        return f"{digits[:14]}{known[4:] or 4}{digits[15:]}"
    return _DRAW[known](random) if known else None


def _date(random: Random) -> str:
    if random.random() < 0.3:
        return random.choice(_AWKWARD_DAYS)
    return (date(1960, 1, 1) + timedelta(days=random.randrange(100 * 365))).isoformat()


def _clock(random: Random) -> str:
    usual = f"{random.randrange(24):02}:{random.randrange(60):02}:{random.randrange(60):02}"
    return random.choice(
        (usual, usual, usual, f"{usual}.{random.randrange(1000):03}", "00:00:00", "23:59:59")
    )


def _time(random: Random) -> str:
    return _clock(random) + random.choice(("Z", "Z", "Z", "+00:00", "+05:30", "-08:00"))


def _duration(random: Random) -> str:
    days, hours, minutes, seconds = (random.randint(0, most) for most in (400, 23, 59, 100))
    return random.choice((f"P{days}D", f"PT{seconds}S", f"PT{hours}H{minutes}M", f"P{days}DT{hours}H"))


def _word(random: Random) -> str:
    return draw_text(random, random.randint(1, 8), awkward=False)


def _host(random: Random) -> str:
    """A name that is reserved for documentation, as the addresses are, in case an engine calls on it."""
    return f"{_word(random)}.example.com"


_DRAW: dict[str, Callable[[Random], str]] = {
    "date": _date,
    "time": _time,
    "date-time": lambda random: f"{_date(random)}T{_time(random)}",
    "partial-date-time": lambda random: f"{_date(random)}T{_clock(random)}",
    "duration": _duration,
    "email": lambda random: f"{_word(random)}@{_host(random)}",
    "hostname": _host,
    "ipv4": lambda random: str(IPv4Address("192.0.2.0") + random.randrange(256)),
    "ipv6": lambda random: str(IPv6Address("2001:db8::") + random.getrandbits(random.choice((8, 96)))),
    "uri": lambda random: f"https://{_host(random)}/{_word(random)}",
    "base64": lambda random: base64.b64encode(random.randbytes(random.randint(0, 12))).decode(),
}
