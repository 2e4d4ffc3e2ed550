"""Starts the counter before an adapter loads. Python runs this file, which it finds on the PYTHONPATH."""

import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import conformance_counter

# The interpreter may have a file of this name too, and the adapter may depend on what that does.
sys.path.remove(str(Path(__file__).parent))
ours = sys.modules.pop(__name__)
with suppress(ModuleNotFoundError):
    import_module(__name__)
sys.modules.setdefault(__name__, ours)

conformance_counter.install()
