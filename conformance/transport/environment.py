"""The environment variables that an implementation's programs are started with."""

import os
from collections.abc import Mapping
from pathlib import Path

from ..project.implementation import Implementation

LISTEN_VARIABLE = "CONFORMANCE_LISTEN"
LOCALE_VARIABLE = "CONFORMANCE_LOCALE"

_LENT = Path(__file__).with_name("lent")
# tox fixes the hash seed, which would hide an engine that depends on the order of a set.
_WITHHELD = ("PYTHONHASHSEED", LISTEN_VARIABLE, LOCALE_VARIABLE)


def environment_of(
    implementation: Implementation, variables: Mapping[str, str], locale: str | None = None
) -> dict[str, str]:
    """The harness's own variables, then the implementation's, then `variables` and those of a locale."""
    environment = {name: value for name, value in os.environ.items() if name not in _WITHHELD}
    environment |= {**implementation.env, **variables}
    environment["PWD"] = os.path.normpath(implementation.working_folder.absolute())
    _append(environment, "PYTHONPATH", os.pathsep, str(_LENT))
    if implementation.read_only:
        environment["PYTHONDONTWRITEBYTECODE"] = "1"
    if locale:
        tag = language_tag(locale)
        environment |= {"LANG": locale, "LC_ALL": locale, LOCALE_VARIABLE: tag}
        # Java has its own locales, but heeds LC_ALL only where the C library has that one too.
        language, _, country = tag.partition("-")
        _append(environment, "JAVA_TOOL_OPTIONS", " ", f"-Duser.language={language} -Duser.country={country}")
    return environment


def language_tag(locale: str) -> str:
    """`sk-SK` for `sk_SK.UTF-8`."""
    return locale.partition(".")[0].partition("@")[0].replace("_", "-")


def _append(environment: dict[str, str], name: str, separator: str, value: str) -> None:
    environment[name] = separator.join(filter(None, [environment.get(name), value]))
