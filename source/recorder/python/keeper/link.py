"""A socket to playbill or to the leader, with one message in JSON on each line."""

import json
import os
from typing import Any, Dict, List

from files import write_all

Message = Dict[str, Any]


class Link:
    def __init__(self, fd: int) -> None:
        os.set_inheritable(fd, False)
        os.set_blocking(fd, True)
        # The socket's descriptor, in a list for `select`. The list is empty once the other side has gone.
        self.fds = [fd]
        self.unfinished = b''

    def receive(self) -> List[Message]:
        """Waits for some bytes, and returns the messages that they complete."""
        try:
            data = os.read(self.fds[0], 1 << 16)
        except OSError:
            data = b''
        if not data:
            self.fds = []
            return [{'message': 'gone'}]
        *lines, self.unfinished = (self.unfinished + data).split(b'\n')
        return [json.loads(line.decode()) for line in lines]

    def send(self, message: str, **facts: Any) -> None:
        for fd in self.fds:
            write_all(fd, json.dumps({'message': message, **facts}).encode() + b'\n')
