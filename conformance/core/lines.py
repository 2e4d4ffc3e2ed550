"""Reads a text file of any length line by line, gzipped or not."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from .errors import InputError
from .files import shown

MAX_LINE = 64 * 2**20  # As for a reply. It keeps a file without line feeds from filling the memory.

_GZIP_MARK = b"\x1f\x8b"
_BAD_BYTE, _CUT_SHORT = 0xDC00, "\udd00"
_DAMAGE = re.compile("[\udc00-\udd00]")
"""What `_mark_damage` leaves in a line. These are halves of characters, which sound text never decodes to."""


class CutOff(InputError):
    """A file ends in the middle of something, as when its writer crashed. The earlier lines are sound."""


class NotText(InputError):
    """A line has bytes that are not text in the file's encoding."""


def _mark_damage(error: UnicodeError) -> tuple[str, int]:
    """Put a mark in place of bad bytes. A file is decoded in blocks, and an error would cost a whole one."""
    assert isinstance(error, UnicodeDecodeError)
    cut = error.reason in ("truncated data", "unexpected end of data", "incomplete multibyte sequence")
    return _CUT_SHORT if cut else chr(_BAD_BYTE + error.object[error.start]), error.end


codecs.register_error(__name__, _mark_damage)


def read_lines(path: Path, encoding: str | None = None, *, blanks: bool = False) -> Iterator[tuple[int, str]]:
    """Each line, with its number and its line feed. Blank ones are left out unless `blanks` are wanted.

    The encoding is Unicode, as the first bytes tell, unless one is given.
    """
    name, number = shown(path), 0
    try:
        with ExitStack() as stack:
            data: io.BufferedReader | gzip.GzipFile = stack.enter_context(path.open("rb"))
            if data.peek(2).startswith(_GZIP_MARK):
                data = stack.enter_context(gzip.GzipFile(fileobj=data))
            encoding = encoding or json.detect_encoding(data.peek(4)[:4])
            file = stack.enter_context(io.TextIOWrapper(data, encoding, errors=__name__))
            for number, text in enumerate(iter(partial(file.readline, MAX_LINE + 1), ""), 1):
                if len(text) > MAX_LINE:
                    raise InputError(f"{name}: line {number} is over {MAX_LINE // 2**20} MiB")
                if not text.isascii() and (mark := _DAMAGE.search(text)):
                    if mark[0] == _CUT_SHORT:
                        raise CutOff(f"{name}: is cut off in line {number}")
                    problem = f"is not {encoding.upper()}: it has the byte 0x{ord(mark[0]) - _BAD_BYTE:02X}"
                    raise NotText(f"{name}: line {number} {problem}", "Save it as UTF-8.")
                if (text := text.lstrip("\ufeff")) and (blanks or not text.isspace()):
                    yield number, text
    except EOFError:
        raise CutOff(f"{name}: is cut off after line {number}") from None
    except UnicodeError as error:  # A whole file is refused, as UTF-16 is without a byte-order mark.
        raise NotText(f"{name}: is not {encoding}: {error}", "Save it as UTF-8.") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name}: is a damaged gzip file: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}", "Check the path.") from None
