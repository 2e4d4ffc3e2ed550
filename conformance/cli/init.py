"""`conformance init`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..commands.init import start_project
from ..render.wording import visible


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")


def run(arguments: Namespace) -> int:
    start_project(arguments.folder)
    print(visible(f"Wrote a project in {arguments.folder}: one game, in Python and in JavaScript."))
    print("Run `conformance certify` there. Its README.md says how to add your own game.")
    return 0
