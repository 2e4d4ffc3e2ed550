"""The count by which triage sizes its searches, so that a slow engine gets shorter ones on any machine."""

from ..core.errors import InputError
from ..corpus.memory import cases_to_certify, read_memory
from ..project.suite import Suite


def commands_to_certify(suite: Suite) -> int:
    """About how many commands `certify` plays, which `vectors` chose to take a minute."""
    try:
        memory = read_memory(suite)
    except InputError:  # A damaged memory must not cost a failure that has already been found.
        memory = None
    return cases_to_certify(suite, memory) * suite.settings.commands
