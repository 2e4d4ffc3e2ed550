"""An adapter that listens on a TCP port.

An editor may serve only one client, so at a fixed address the harness has one connection at a time: a link
that needs the adapter displaces the one that has it.
"""

import socket
import time
from abc import abstractmethod
from contextlib import suppress

from ...core.errors import InputError, MissingProgram
from ...project.addresses import Address
from ...project.implementation import Implementation
from ..launcher import Launcher
from ..process import Process
from ..protocol import AdapterFault, AdapterLost, Hello
from ..sockets import SocketStream
from ..streams import LineStream
from .channel import Channel, Link, answer_to_hello

_RETRY_SECONDS = 0.02  # Short beside the start of any program.
_EXIT_SECONDS = 0.2  # A process that crashes closes its socket just before it exits.
_PORT_RELEASE_SECONDS = 2  # A port may stay open for a moment after its process is ended.


class TcpChannel(Channel):
    """Reaches an adapter at a TCP address. The subclasses differ in who starts the adapter."""

    def __init__(self, implementation: Implementation, launcher: Launcher, address: Address) -> None:
        super().__init__(implementation, launcher)
        self.address = address

    def open(self, locale: str | None, *, fresh: bool = True) -> "TcpLink":
        return TcpLink(self, locale, fresh)

    @abstractmethod
    def reach(self, link: "TcpLink", deadline: float) -> Hello:
        """Do what it takes to connect a link."""


class TcpLink(Link):
    """One TCP connection, which is made when `hello` is first called."""

    def __init__(self, channel: TcpChannel, locale: str | None, fresh: bool) -> None:
        self.locale = locale
        self.fresh = fresh
        self.address = channel.address
        self.process: Process | None = None
        """The program that listens, if the harness started it."""
        self.stream = LineStream()
        self._channel = channel

    @property
    def connected(self) -> bool:
        """Whether the other side has ever accepted the connection."""
        return isinstance(self.stream, SocketStream)

    @property
    def tail(self) -> str:
        sent, printed = self.stream.tail, self.process.tail if self.process else ""
        return printed if sent in printed else f"{printed}\n{sent}".strip()

    def hello(self, deadline: float) -> Hello:
        return self._channel.reach(self, deadline)

    def dial(self, give_up: float, deadline: float) -> Hello:
        """Try to connect until it is time to `give_up`, and then raise the last `OSError` or `EOFError`.

        A forwarded port, or an editor that is busy with its last client, accepts and then hangs up.
        """
        while True:
            self._channel.launcher.check_open()
            try:
                self.stream = SocketStream(self.address)
                return answer_to_hello(self.stream, deadline)
            except (OSError, EOFError):
                self._disconnect()
                # Status 0 may be that of a script which left the adapter running.
                if self.process and self.process.wait(0):
                    raise EOFError from None
                if time.monotonic() >= give_up:
                    raise
            time.sleep(_RETRY_SECONDS)

    def dial_own_process(self, deadline: float) -> Hello:
        """Connect to a program that the harness has started, waiting for it to listen."""
        try:
            return self.dial(deadline, deadline)
        except OSError as error:
            if self.connected:
                raise TimeoutError from None
            hint = (
                f"Connecting gave: {error.strerror or error}. It must listen at the address that is in the "
                "variable CONFORMANCE_LISTEN. If it is only slow, raise --startup-timeout."
            )
            raise AdapterFault("timeout", "did not start to listen in time", hint) from None

    def give_way(self) -> None:
        """Hang up so that another link can connect, keeping any reply that is on its way."""
        self.displaced = True
        if isinstance(self.stream, SocketStream):
            self.stream.hang_up(time.monotonic() + self._channel.launcher.timeouts.reply)

    def end(self, *, politely: bool = False) -> None:
        self._disconnect()
        if self.process and not self.displaced:
            self._channel.launcher.stop(self.process)

    def ending(self, *, silent: bool) -> str | None:
        if silent:
            return None
        # One that has sent its last words may well go on listening.
        ending = self.process and not self.stream.tail and self.process.ending(_EXIT_SECONDS)
        return ending or "closed the connection"

    def _disconnect(self) -> None:
        if isinstance(self.stream, SocketStream):
            self.stream.end()


class OwnPortChannel(TcpChannel):
    """For a `command` and port 0: each link has a process of its own, on a free port."""

    def open(self, locale: str | None, *, fresh: bool = True) -> TcpLink:
        link = super().open(locale)
        link.address = self._free_address()
        link.process = self.launcher.start(self.implementation, locale, listen=link.address)
        return link

    def reach(self, link: TcpLink, deadline: float) -> Hello:
        return link.dial_own_process(deadline)

    def _free_address(self) -> Address:
        family = socket.AF_INET6 if ":" in self.address.host else socket.AF_INET
        try:
            with socket.socket(family) as probe:
                probe.bind(self.address)
                return self.address._replace(port=probe.getsockname()[1])
        except OSError as error:
            message = f"{self.implementation.name} needs a free port on {self.address.host}: {error.strerror}"
            raise InputError(message, "Port 0 is for an adapter on this machine.") from None


class _ExclusiveChannel(TcpChannel):
    """A channel to a fixed address, which one link holds at a time."""

    exclusive = True
    _holder: TcpLink | None = None

    def _hand_over(self, link: TcpLink) -> TcpLink | None:
        """Returns the link that had the adapter before."""
        previous, self._holder = self._holder, link
        if previous:
            previous.give_way()
        return previous


class SharedPortChannel(_ExclusiveChannel):
    """For a `command` and a fixed port: one process runs at a time."""

    def reach(self, link: TcpLink, deadline: float) -> Hello:
        if (previous := self._hand_over(link)) and (process := previous.process):
            if not link.fresh and link.locale == previous.locale and process.wait(0) is None:
                link.process = process
                return link.dial_own_process(deadline)
            self.launcher.stop(process)
        self._require_a_free_port(_PORT_RELEASE_SECONDS if previous else 0)
        link.process = self.launcher.start(self.implementation, link.locale, listen=self.address)
        return link.dial_own_process(deadline)

    def _require_a_free_port(self, seconds: float) -> None:
        """Whatever has the port would be certified in place of what was just built."""
        give_up = time.monotonic() + seconds
        with suppress(OSError):
            while True:
                SocketStream(self.address).end()
                if time.monotonic() >= give_up:
                    raise InputError(
                        f"something other than {self.implementation.name} already listens at {self.address}",
                        "Stop that program, or remove `command` to check it as it is. A command that only "
                        "forwards a port, such as `adb forward`, belongs in `build`.",
                    )
                time.sleep(_RETRY_SECONDS)


class AttachedChannel(_ExclusiveChannel):
    """For no `command`: somebody else started the adapter, and it goes on after the run."""

    restartable = False
    _reached = False

    def reach(self, link: TcpLink, deadline: float) -> Hello:
        self._hand_over(link)
        if not self.lost:
            try:
                hello = link.dial(min(deadline, time.monotonic() + self.launcher.timeouts.listener), deadline)
            except (OSError, EOFError) as error:
                if not self._reached:
                    raise self._never_reached(link, error) from None
                self.lost = True
            else:
                self._reached = True
                return hello
        hint = (
            "It has exited or is stuck, and the harness cannot restart it. See its log, and start it again."
        )
        raise AdapterLost("crash", f"no longer answers at {self.address}", hint)

    def _never_reached(self, link: TcpLink, error: OSError | EOFError) -> InputError:
        if link.connected:
            hint = "Check that it is the adapter that listens there, not paused, and not serving another run."
            what = (
                "closed the connection without answering" if isinstance(error, EOFError) else "did not answer"
            )
            return InputError(f"{self.implementation.name} {what} hello at {self.address}", hint)
        reason = getattr(error, "strerror", None) or error
        return MissingProgram(
            f"{self.implementation.name} is not listening at {self.address} ({reason})",
            "Start it first, or give --startup-timeout to wait for it.",
        )
