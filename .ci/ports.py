"""Prints the first of 50 ports that are free for a stack, below those that the system hands out itself."""

import socket
from contextlib import ExitStack

for first in range(15_000, 18_000, 50):
    try:
        with ExitStack() as held:
            for port in range(first, first + 50):
                held.enter_context(socket.socket()).bind(("127.0.0.1", port))
    except OSError:
        continue
    print(first)
    break
else:
    raise SystemExit("error: no 50 ports in a row are free")
