"""Stands in for an editor: answers on a port, and hangs up on a second client while it has one."""

import os
import socket
import sys
import threading
import traceback


def serve(client, answer, busy):
    try:
        with client, client.makefile("rb") as lines:
            try:
                for line in lines:
                    client.sendall(answer(line))
            except ArithmeticError:
                client.sendall(b'{"log":"%b"}\n' % traceback.format_exc().splitlines()[-1].encode())
    except ConnectionError:
        pass
    finally:
        busy.release()


def listen(answer):
    port = sys.argv[1] if sys.argv[1:] else os.environ["CONFORMANCE_LISTEN"].rpartition(":")[2]
    server, busy = socket.create_server(("127.0.0.1", int(port))), threading.Semaphore()
    print(server.getsockname()[1], flush=True)
    while True:
        client, _ = server.accept()
        if busy.acquire(blocking=False):
            threading.Thread(target=serve, args=(client, answer, busy)).start()
        else:
            client.close()
