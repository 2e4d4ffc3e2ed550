"""The options and output of `conformance new`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..commands.new import add_binding
from ..project.project import PROJECT_FILE, project_root
from ..render.wording import visible
from ..scaffold.binding import LANGUAGES


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("language", metavar="LANGUAGE", help=", ".join(LANGUAGES))
    parser.add_argument(
        "folder", type=Path, metavar="DIR", help="a new or empty folder, which may lie inside your own code"
    )
    parser.add_argument("--name", help="the implementation's name (default: the folder's)")
    parser.add_argument("--project", type=Path, metavar="DIR", help=f"the folder that holds {PROJECT_FILE}")


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    name = arguments.folder.resolve().name if arguments.name is None else arguments.name
    notes = add_binding(project_root(arguments.project), arguments.language, arguments.folder, name)
    print(visible(f"Wrote a {arguments.language} binding in {arguments.folder}, registered as {name}."))
    for note in notes:
        print(visible(note))
    print(f"Run `conformance certify --impl {name}` in the project.")
    return 0
