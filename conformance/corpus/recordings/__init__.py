"""Recordings: matches that were really played, as JSON Lines.

    {"suite":"nim","config":{"heap":9},"seed":7}
    {"tick":1,"commands":[3,1],"digest":"left=5"}

`find_recordings` lists the files under some paths, and `open_recording` reads one in bounded memory.
"""

from .finding import find_recordings
from .opening import Recording, open_recording
from .ticks import Stretch

__all__ = ["Recording", "Stretch", "find_recordings", "open_recording"]
