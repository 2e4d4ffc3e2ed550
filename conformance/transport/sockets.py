"""Lines over one TCP connection."""

import socket
from contextlib import suppress

from ..core.parsing import BadJson, parse
from ..project.addresses import Address
from .streams import LineStream, LineTooLong

_CONNECT_SECONDS = 3  # Ample on a local network, and the caller tries again until its own deadline.


class SocketStream(LineStream):
    """Lines over a socket. It has no standard error, so a line `{"log":"text"}` goes to the log."""

    def __init__(self, address: Address) -> None:
        """Raises `OSError` if nothing accepts the connection."""
        super().__init__()
        self._socket = socket.create_connection(address, _CONNECT_SECONDS)
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._owed = False
        self._open(self._socket.makefile("rb", buffering=0), self._socket.makefile("wb", buffering=0))

    def write(self, data: bytes) -> None:
        self._owed = True
        super().write(data)

    def hang_up(self, deadline: float) -> None:
        """Free the other side for its next client, once any reply that it owes is there to be read."""
        if self._owed:
            with suppress(TimeoutError, EOFError, LineTooLong):
                self._lines.appendleft(self.read_line(deadline))
        self.end()

    def end(self) -> None:
        """Close the connection."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._stop()
        self._socket.close()

    def _take(self, line: bytes) -> None:
        if line.startswith(b'{"log"'):
            with suppress(BadJson):
                if (fields := parse(line)).keys() == {"log"}:
                    self._log(f"{fields['log']}\n".encode())
                    return
        self._owed = False
        super()._take(line)
