"""The ways to reach an adapter."""

from ...project.implementation import Implementation
from ..launcher import Launcher
from .channel import Channel, Link
from .memory import MemoryChannel
from .pipe import PipeChannel
from .tcp import AttachedChannel, OwnPortChannel, SharedPortChannel

__all__ = ["Channel", "Link", "channel_to"]


def channel_to(implementation: Implementation, launcher: Launcher) -> Channel:
    """The channel that an implementation's settings call for."""
    if implementation.in_memory:
        return MemoryChannel(implementation, launcher)
    if implementation.browser:
        from .browser import BrowserChannel  # Its server takes a while to import.

        return launcher.kept(implementation.name, lambda: BrowserChannel(implementation, launcher))
    address = implementation.connect
    if address is None:
        return PipeChannel(implementation, launcher)
    if address.port == 0:
        return OwnPortChannel(implementation, launcher, address)
    kind = SharedPortChannel if implementation.command else AttachedChannel
    return launcher.kept(implementation.name, lambda: kind(implementation, launcher, address))
