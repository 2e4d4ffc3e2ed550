"""Reading a log of any length line by line, gzipped or not."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from .errors import InputError
from .files import shown

MAX_LINE = 64 * 2**20

_GZIP_MARK = b"\x1f\x8b"


class CutOff(InputError):
    """A file's writer was stopped before it had finished. All that came before this is sound."""


def read_lines(path: Path, encoding: str | None = None, *, blanks: bool = False) -> Iterator[tuple[int, str]]:
    """Each line, with its number and its line feed. Blank ones are left out unless `blanks` are wanted.

    Bytes that are not text become lone surrogates, for the parser to find: at the very end they mean a cut.
    """
    name, number = shown(path), 0
    try:
        with ExitStack() as stack:
            data: io.BufferedReader | gzip.GzipFile = stack.enter_context(path.open("rb"))
            if data.peek(2).startswith(_GZIP_MARK):
                data = stack.enter_context(gzip.GzipFile(fileobj=data))
            encoding = encoding or json.detect_encoding(data.peek(4)[:4])
            file = stack.enter_context(io.TextIOWrapper(data, encoding, errors="surrogateescape"))
            for number, text in enumerate(iter(partial(file.readline, MAX_LINE + 1), ""), 1):
                if len(text) > MAX_LINE:
                    raise InputError(f"{name}: line {number} is over {MAX_LINE // 2**20} MiB")
                if (text := text.lstrip("\ufeff")) and (blanks or not text.isspace()):
                    yield number, text
    except EOFError:
        raise CutOff(f"{name}: is cut off after line {number}") from None
    except UnicodeError as error:
        if getattr(error, "reason", "") in ("truncated data", "unexpected end of data"):
            raise CutOff(f"{name}: is cut off after line {number}") from None
        raise InputError(f"{name}: is not {encoding}", "Save it as UTF-8.") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name}: is a damaged gzip file: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}", "Check the path.") from None
