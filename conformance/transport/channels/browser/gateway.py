"""Joins each TCP connection to a Web Worker of its own, and keeps a browser running for them."""

import asyncio
import json
import logging
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from websockets import ConnectionClosed, ConnectionClosedError, Request, Response, State
from websockets.asyncio.server import ServerConnection, serve
from websockets.frames import CloseCode

from ....core.errors import InputError, RunAborted
from ....project.addresses import LOOPBACK, Address
from ....project.implementation import Implementation
from ...launcher import Launcher
from ...process import Process
from ...streams import CHUNK_BYTES
from .programs import browser_command, folder_for_profiles, showing
from .site import Site

# Browsers open connections that they never use, each of which the server would report as a failed handshake.
_SILENT = logging.Logger(__name__, logging.CRITICAL + 1)


class Gateway:
    """A TCP server in front of the browser. The page keeps a spare worker ready for each next client."""

    def __init__(self, implementation: Implementation, launcher: Launcher) -> None:
        self.address: Address | None = None
        self._implementation = implementation
        self._launcher = launcher
        self._starting = threading.Lock()
        self._browser: Process | None = None
        self._spares: asyncio.Queue[ServerConnection] = asyncio.Queue()
        """Those of the present browser."""
        self._crashed = False
        self._taking = asyncio.Lock()
        self._closing: Future[None] = Future()

    def started(self) -> Address:
        """The server's address. The first call starts it and the browser."""
        with self._starting:
            self._launcher.check_open()
            if self.address is None:
                command = browser_command(
                    self._implementation
                )  # A missing browser is the first thing to say.
                self._site = Site(self._implementation)
                self._profiles = self._launcher.at_close.enter_context(folder_for_profiles(command))
                listening: Future[Address] = Future()
                threading.Thread(target=asyncio.run, args=[self._serve(listening)], daemon=True).start()
                self._launcher.at_close.callback(self._closing.set_result, None)
                address = listening.result()
                self._start_browser()
                self.address = address
            return self.address

    async def _serve(self, listening: Future[Address]) -> None:
        try:
            workers = await asyncio.start_server(self._relay, LOOPBACK, 0, limit=CHUNK_BYTES)
            pages = await serve(
                self._keep_spare,
                LOOPBACK,
                0,
                process_request=self._answer,
                compression=None,
                max_size=None,
                ping_interval=None,
                logger=_SILENT,
            )
        except OSError as error:
            listening.set_exception(InputError(f"cannot listen on {LOOPBACK} for the browser: {error}"))
            return
        self._url = f"http://{LOOPBACK}:{next(iter(pages.sockets)).getsockname()[1]}{self._site.page}"
        listening.set_result(Address(*workers.sockets[0].getsockname()))
        await asyncio.wrap_future(self._closing)
        workers.close()
        pages.close()

    def _answer(self, _: ServerConnection, request: Request) -> Response | None:
        return None if request.path == self._site.socket else self._site.response(request.path)

    async def _keep_spare(self, worker: ServerConnection) -> None:
        spares = self._spares
        spares.put_nowait(worker)
        await worker.wait_closed()
        if _went_with_its_page(worker) and spares is self._spares:
            self._crashed = True

    def _start_browser(self) -> None:
        if self._browser:
            self._launcher.stop(self._browser)
        self._spares, self._crashed = asyncio.Queue(), False
        program = showing(self._url, self._implementation, Path(mkdtemp(dir=self._profiles)))
        self._browser = self._launcher.start(program, piped=False)

    async def _take_spare(self) -> ServerConnection:
        """Raises `InputError` if the browser does not give one."""
        async with self._taking:
            deadline = time.monotonic() + self._launcher.timeouts.startup
            if self._browser is None:
                self._start_browser()
            while self._browser and self._browser.wait(0) in (None, 0) and time.monotonic() < deadline:
                if self._crashed:
                    self._start_browser()
                with suppress(TimeoutError):
                    worker = await asyncio.wait_for(self._spares.get(), 0.1)
                    if worker.state is State.OPEN:
                        return worker
            browser, self._browser = self._browser, None
            assert browser
            ending = browser.ending(0) or "did not load the page"
            self._launcher.stop(browser)
            raise InputError(f"{browser.tail}\nThe browser {ending}.")

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        def log(text: str) -> None:
            writer.write(json.dumps({"log": text}).encode() + b"\n")

        try:
            worker = await self._take_spare()
            requests = asyncio.create_task(_forward(reader, worker))
            with suppress(ConnectionClosedError):
                async for data in worker:
                    writer.write(data.encode() if isinstance(data, str) else data)
                    await writer.drain()
            if _went_with_its_page(worker):
                log("The browser's page crashed, as it does when it runs out of memory.")
            for name, reason in list(self._site.refusals.items())[-5:]:
                log(f"Not served: {name} ({reason})")
            requests.cancel()
        except InputError as error:
            log(error.message)
        except (ConnectionError, RunAborted, asyncio.CancelledError):
            pass  # The harness has let go.
        finally:
            writer.close()


def _went_with_its_page(worker: ServerConnection) -> bool:
    """The page and the gateway close normally. The browser closes for a page that has crashed."""
    return worker.close_code != CloseCode.NORMAL_CLOSURE


async def _forward(reader: asyncio.StreamReader, worker: ServerConnection) -> None:
    """Closing the WebSocket is what tells the page to end the worker."""
    with suppress(ConnectionError, ConnectionClosed):
        await worker.send(b"")  # Has the page make its next spare, even if the harness sends nothing.
        while chunk := await reader.read(CHUNK_BYTES):
            await worker.send(chunk)
    await worker.close()
