"""Finds the uncaught exception in what a program wrote to standard error before it ended.

>>> exception_in("  ^\\nError: lava is not ported\\n    at start\\n\\nNode.js v22")
'Error: lava is not ported'
"""

import re

_LONGEST = 200  # About two lines of a report.
_EXCEPTION = re.compile(
    r"""^(?:
        Traceback\ \(most\ recent\ call\ last\):\n(?:[ ].*\n)+(?P<python>\S.*)
      | thread\ .*\ panicked\ at\ .*\n(?P<rust>.+)
      | (?P<go>(?:panic|fatal\ error):\ .+)
      | (?:lua|luajit)[\d.]*:\ (?P<lua>.+)
      | (?:Unhandled\ exception\.\ |Exception\ in\ thread\ ".*?"\ |Uncaught\ )?
        (?P<named>[\w.$]*(?:Error|Exception)(?:\ \[\w+\])?(?::\ .*)?)
    )$""",
    re.MULTILINE | re.VERBOSE,
)


def exception_in(stderr: str) -> str:
    """The last exception's type and message, or the only line that there is, or else nothing."""
    text = stderr.replace("\r\n", "\n").strip()
    found = [match[match.lastgroup or 0] for match in _EXCEPTION.finditer(text)]
    return (found[-1] if found else "" if "\n" in text else text)[:_LONGEST]


def without_numbers(message: str) -> str:
    """A message with each number made 0, so that two match if only a count or an address differs."""
    return re.sub(r"0x[0-9a-fA-F]+|-?\d+", "0", message)
