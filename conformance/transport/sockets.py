"""Lines over one TCP connection."""

import socket
import threading
import time
from contextlib import suppress
from typing import IO, cast

import orjson

from ..project.addresses import Address
from .streams import LineStream, in_a_thread

_CONNECT_SECONDS = 3


class SocketStream(LineStream):
    """A socket has no standard error, so a line of the form `{"log":"text"}` goes to the tail instead."""

    def __init__(self, address: Address) -> None:
        """Raises `OSError` if nothing accepts the connection."""
        super().__init__()
        self._socket = socket.create_connection(address, _CONNECT_SECONDS)
        self._socket.settimeout(None)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._answered = threading.Event()
        in_a_thread(self._write, cast(IO[bytes], self._socket.makefile("wb", buffering=0)))
        self._reader = in_a_thread(self._read, cast(IO[bytes], self._socket.makefile("rb", buffering=0)))

    def write(self, data: bytes) -> None:
        self._answered.clear()
        super().write(data)

    def hang_up(self, deadline: float) -> None:
        """Free the other side for its next client, once any reply that it owes is there to be read."""
        while self._reader.is_alive() and time.monotonic() < deadline and not self._answered.wait(0.2):
            pass
        self._disconnect()

    def end(self) -> None:
        self._stop()
        self._disconnect()

    def _disconnect(self) -> None:
        self.close_input()
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def _take(self, line: bytes) -> None:
        if line.startswith(b'{"log"'):
            with suppress(orjson.JSONDecodeError):
                if (fields := orjson.loads(line)).keys() == {"log"}:
                    self._log(f"{fields['log']}\n".encode())
                    return
        self._answered.set()
        super()._take(line)
