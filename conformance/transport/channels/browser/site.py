"""The files that the browser may load: the harness's page, and the project's own."""

import secrets
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlencode, urlsplit

from websockets import Headers, Response

from ....core.errors import InputError
from ....core.files import shown
from ....project.implementation import Implementation

_HERE = Path(__file__).resolve().parent
_PACKAGE = _HERE.parents[2]
_CODE_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}
_TYPES = {**_CODE_TYPES, ".json": "application/json", ".html": "text/html; charset=utf-8"}
_NO_OTHER_HOST = "default-src 'self' blob: data: 'unsafe-eval'"


class Site:
    """Answers the browser's requests. Every path has a secret, so that nobody else can read the project."""

    def __init__(self, implementation: Implementation) -> None:
        project, start = implementation.folder.resolve(), implementation.working_folder.resolve()
        root = project if start.is_relative_to(project) else start
        module = (start / implementation.module).resolve()
        needs = f"{implementation.name} needs the module {implementation.module}"
        if not module.is_file():
            raise InputError(
                f"{needs}, which does not exist", "Mend the path, or give a `build` that makes it."
            )
        if not module.is_relative_to(root):
            hint = "Set `cwd` to a folder that holds the module and all that it imports."
            raise InputError(f"{needs}, which is outside {shown(root)}", hint)
        if module.suffix not in (".js", ".mjs"):
            hint = "Compile it in `build`, as with `esbuild --bundle --format=esm`, and name the output."
            raise InputError(f"{needs} to be JavaScript, which is all that a browser runs", hint)
        self._secret = secrets.token_urlsafe(16)
        self._roots = {"harness": _PACKAGE, "project": root}
        self.refusals: dict[str, str] = {}
        """Why each file that was asked for in vain was not served."""
        self._query = urlencode(
            {"module": quote(module.relative_to(root).as_posix()), "browser": implementation.browser}
        )
        self._own_files = f"/{self._secret}/harness/{_HERE.relative_to(_PACKAGE).as_posix()}"
        self.page = f"{self._own_files}/page.html?{self._query}"
        self.socket = f"/{self._secret}/socket"

    def response(self, url: str) -> Response:
        """The file at a URL, or a 404 whose reason is kept in `refusals`."""
        _, secret, area, *parts = (*PurePosixPath(unquote(urlsplit(url).path)).parts, "", "", "")
        try:
            if secret != self._secret or area not in self._roots:
                raise PermissionError(0, "only relative paths within the project are served")
            if url.endswith(f"/?{self._query}"):  # The page asks the module's folder for its worker.
                script = f'import "{self._own_files}/worker.mjs";'
                return _response(HTTPStatus.OK, script.encode(), _TYPES[".mjs"])
            path = _inside(self._roots[area], parts)
            return _response(
                HTTPStatus.OK, path.read_bytes(), _TYPES.get(path.suffix, "application/octet-stream")
            )
        except (OSError, ValueError) as error:
            name = unquote(url).removeprefix(f"/{self._secret}/").removeprefix("project/")
            self.refusals[name] = getattr(error, "strerror", None) or str(error)
            return _response(HTTPStatus.NOT_FOUND, b"", "text/plain")


def _inside(root: Path, parts: list[str]) -> Path:
    path = root.joinpath(*parts).resolve()
    if not path.is_relative_to(root):
        raise PermissionError(0, "it leads out of the project")
    if path.suffix not in _CODE_TYPES and any(part.startswith(".") for part in parts):
        raise PermissionError(0, "hidden files are not served")
    return path


def _response(status: HTTPStatus, body: bytes, content_type: str) -> Response:
    headers = {
        "Content-Type": content_type,
        "Content-Length": str(len(body)),
        "Connection": "close",
        # Each fresh worker imports the modules again, and the cache goes when the profile does.
        "Cache-Control": "max-age=31536000, immutable" if status is HTTPStatus.OK else "no-store",
        "Content-Security-Policy": _NO_OTHER_HOST,
        # Without these there is no SharedArrayBuffer, which WebAssembly's threads need.
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Embedder-Policy": "require-corp",
    }
    return Response(status, status.phrase, Headers(headers), body)
