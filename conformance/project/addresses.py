"""The TCP address at which an adapter listens."""

from typing import NamedTuple, Self
from urllib.parse import urlsplit

from ..core.errors import InputError

LOOPBACK = "127.0.0.1"


class Address(NamedTuple):
    """A host and a port."""

    host: str
    port: int
    """0 stands for any free port."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """The address in `HOST:PORT`, or in a port alone, which is on this machine."""
        place = text.strip().removeprefix("tcp://")
        try:
            parts = urlsplit(f"//:{place}" if place.isdecimal() else f"//{place}")
            if parts.port is not None and parts.netloc == parts.geturl().strip("/") and "@" not in place:
                host = parts.hostname or LOOPBACK
                host.encode("idna")  # As connecting will, which would fail with no word of the address.
                return cls(host, parts.port)
        except ValueError:
            pass
        raise InputError(f"{text!r} is not an address", 'Write it as HOST:PORT, such as "127.0.0.1:7777".')

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
