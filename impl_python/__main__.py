"""`python -m impl_python TOOL`: the adapter and the games' own tools."""

import io
import os
import sys
from importlib import import_module

USAGE = """\
usage: python -m impl_python TOOL [ARGUMENTS]

  serve      answer the harness on standard input and output
  ledger     book one game of Ashdeck
  formulas   evaluate a designer's sheet
  battle     print a scenario's combat log
  melds      simulate the board game, or derive its score table

Each tool but serve has its own --help."""

TOOLS = ("ledger", "formulas", "battle", "melds")


def main(arguments: list[str]) -> int:
    tool = arguments[0] if arguments else ""
    if tool == "serve":
        import_module("impl_python.adapter").main()
        return 0
    if tool in ("-h", "--help"):
        print(USAGE)
        return 0
    if tool not in TOOLS:
        print(f"unknown tool {tool!r}\n\n{USAGE}" if tool else USAGE, file=sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe defaults to a code page that cannot hold Chinese names.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        status: int = import_module(f"impl_python.tools.{tool}").main(arguments[1:])
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has gone, as `head` does; spare it a second error at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 130
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
