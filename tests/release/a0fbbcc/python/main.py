"""Offers the Python engines to the conformance harness."""

import pig

from conformance.adapter import serve

serve({"pig": pig})
