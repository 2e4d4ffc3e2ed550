"""The options and output of `conformance init`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from ..commands.init import start_gymnasium_project, start_project
from ..core.files import shown
from ..project.project import PROJECT_FILE
from ..render.wording import visible


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new folder, or a repository of yours")
    game = parser.add_mutually_exclusive_group()
    game.add_argument(
        "--sample",
        action=BooleanOptionalAction,
        help="whether to write a sample game (default: only in a new or empty folder)",
    )
    game.add_argument(
        "--gymnasium",
        metavar="ID",
        help="take a Gymnasium environment as the reference, such as Taxi-v4 or my_game:Maze-v0",
    )


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    if arguments.gymnasium is None:
        start = start_project(arguments.folder, sample=arguments.sample)
    else:
        start = start_gymnasium_project(arguments.folder, arguments.gymnasium)
    if start.sample:
        print(visible(f"Wrote a project in {arguments.folder}: one game, in Python and in JavaScript."))
    for path in start.written:
        if not start.sample or not path.is_relative_to(arguments.folder.resolve()):
            print(visible(f"Wrote {shown(path)}."))
    for path in start.kept:
        lacking = path.name == ".gitignore" and path.is_file() and b".conformance" not in path.read_bytes()
        print(visible(f"Kept your {shown(path)}.{' Add the line .conformance/ to it.' if lacking else ''}"))
    written = {path.name for path in start.written}
    if start.sample:
        guide = " Its README.md says how to add your own game." if "README.md" in written else ""
        print(f"Run `conformance certify` there.{guide}")
    elif arguments.gymnasium is not None:
        print("Run `conformance vectors` there, and then `conformance new LANGUAGE DIR` for each port.")
    elif PROJECT_FILE in written:
        print("Run `conformance new LANGUAGE DIR` for each implementation, beginning with the reference.")
    return 0
