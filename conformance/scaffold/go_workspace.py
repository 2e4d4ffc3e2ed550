"""Go's workspaces. Under a `go.work`, Go builds only the modules that it lists."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..core.files import read_text
from .repository import path_from

_WORD = re.compile(r'//.*|"[^"]*"|`[^`]*`|[()]|[^\s()]+')
_VERSION = re.compile(r"^go\s+(\S+)", re.MULTILINE)


@dataclass(frozen=True)
class Workspace:
    """What a `go.work` says, with its paths made absolute."""

    modules: Sequence[Path] = ()
    replacements: Sequence[Sequence[str | Path]] = ()
    text: str = ""

    @classmethod
    def read(cls, file: Path) -> Self:
        """Read a `go.work`."""

        def located(word: str) -> Path:
            return (file.parent / word.strip('"`')).resolve()

        text = read_text(file)
        directives = list(_directives(text))
        modules = [located(words[0]) for verb, words in directives if verb == "use"]
        # A replacement with no version is a folder.
        replacements: list[Sequence[str | Path]] = [
            [*words[:-1], located(words[-1])] if words[-2:-1] == ["=>"] else words
            for verb, words in directives
            if verb == "replace"
        ]
        return cls(modules, replacements, text)

    def joined_by(self, module: Path, go_mod: str, folder: Path) -> str:
        """The text of a `go.work` in `folder` that has one more module, whose `go.mod` is given."""

        def spelt(word: str | Path) -> str:
            if isinstance(word, str):
                return word
            path = path_from(folder, word)
            local = path.partition("/")[0] in (".", "..") or Path(path).is_absolute()
            return json.dumps(path if local else f"./{path}", ensure_ascii=False)

        versions = ["1.21", *_VERSION.findall(f"{self.text}\n{go_mod}")]
        lines = [
            f"go {max(versions, key=lambda version: list(map(int, re.findall('[0-9]+', version))))}",
            *(f"use {spelt(one)}" for one in (module, *self.modules)),
            *(f"replace {' '.join(map(spelt, words))}" for words in self.replacements),
        ]
        return "".join(f"{line}\n" for line in lines)


def _directives(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each verb with its words, whether it stands alone or heads a block in brackets."""
    block: list[str] = []
    for line in text.splitlines():
        words = [word for word in _WORD.findall(line) if not word.startswith("//")]
        whole = [*block, *(word for word in words if word not in ("(", ")"))]
        if len(whole) > 1:
            yield whole[0], whole[1:]
        if "(" in words or ")" in words:
            block = [] if ")" in words else words[:1]
