"""`conformance new`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..commands.new import LANGUAGES, add_binding
from ..project.project import PROJECT_FILE, find_project
from ..render.wording import visible


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("language", metavar="LANGUAGE", help=", ".join(LANGUAGES))
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder, which names it")
    parser.add_argument("--project", type=Path, metavar="DIR", help=f"the folder that holds {PROJECT_FILE}")


def run(arguments: Namespace) -> int:
    name = add_binding(find_project(arguments.project), arguments.language, arguments.folder)
    print(visible(f"Wrote a {arguments.language} binding in {arguments.folder}, registered as {name}."))
    print(f"Run `conformance certify --impl {name}` in the project.")
    return 0
