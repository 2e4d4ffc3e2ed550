"""Offers the Python engines to the conformance harness."""

import meter
import pig

from conformance.adapter import serve

serve({"meter": meter, "pig": pig})
