"""Offers this folder's engines to the conformance harness."""

import canonical
import rng

from conformance.adapter import serve

# To add a suite, write its engine beside rng.py, then list it here and in conformance.toml.
serve({"canonical": canonical, "rng": rng})
