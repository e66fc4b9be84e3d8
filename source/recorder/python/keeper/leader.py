"""The leader does for the command what a shell does: it leads a session, and runs the command as a job in it.

The command has a session of its own so that a hang-up of the user's terminal does not reach it. The command must not
lead that session itself. When a session's leader ends, the system sends SIGHUP to the foreground job, which would kill
any daemon that the command had started there.
"""

import errno
import fcntl
import os
import resource
import signal
import socket
import subprocess
import termios
import threading
from contextlib import suppress
from typing import Any, Dict, Iterable, Optional

from link import Link


def as_bytes(text: str) -> bytes:
    """playbill sends each byte as one character, because arguments and variables need not be UTF-8."""
    return text.encode('latin-1')


def start_leader(
    job: Dict[str, Any], streams: Dict[int, int], terminal: Optional[int], is_in_front: bool, unwanted: Iterable[int]
) -> Link:
    """Forks the leader, and returns the keeper's link to it.

    The leader closes the `unwanted` descriptors, so that their other ends notice when the keeper closes them.
    """
    keeper_end, leader_end = (end.detach() for end in socket.socketpair())
    if os.fork():
        os.close(leader_end)
        return Link(keeper_end)
    try:
        for fd in (keeper_end, *unwanted):
            os.close(fd)
        Leader(Link(leader_end), terminal).run(job, streams, is_in_front)
    finally:
        os._exit(0)


class Leader:
    def __init__(self, keeper: Link, terminal: Optional[int]) -> None:
        self.keeper, self.terminal = keeper, terminal
        os.setsid()
        if terminal is not None:
            fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)
        # A background process can choose the foreground job only if it ignores SIGTTOU.
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)

    def run(self, job: Dict[str, Any], streams: Dict[int, int], is_in_front: bool) -> None:
        try:
            command = self.start(job, streams, is_in_front)
        except OSError as error:
            self.keeper.send('refused', errno=error.errno)
            return
        for fd in {*streams.values(), *job['descriptors']} - {self.terminal}:
            os.close(fd)
        self.keeper.send('started', pid=command.pid)
        threading.Thread(target=self.handle_requests, args=(command.pid,), daemon=True).start()
        status = os.waitpid(command.pid, os.WUNTRACED)[1]
        while os.WIFSTOPPED(status):
            self.keeper.send('stopped', signal=os.WSTOPSIG(status))
            status = os.waitpid(command.pid, os.WUNTRACED)[1]
        self.put_in_front(os.getpid())
        self.keeper.send('ended', status=-os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status))

    def start(self, job: Dict[str, Any], streams: Dict[int, int], is_in_front: bool) -> 'subprocess.Popen[bytes]':
        def become_job() -> None:
            os.setpgid(0, 0)
            if is_in_front:
                self.put_in_front(os.getpid())
            signal.signal(signal.SIGTTOU, signal.SIG_DFL)
            if job['mostOpenFiles'] is not None:
                limit_open_files(job['mostOpenFiles'])

        def spawn(*first: bytes) -> 'subprocess.Popen[bytes]':
            return subprocess.Popen(
                [*first, *map(as_bytes, job['command'])],
                env={as_bytes(name): as_bytes(value) for name, value in job['environment'].items()},
                stdin=streams.get(0),
                stdout=streams[1],
                stderr=streams[2],
                close_fds=False,
                preexec_fn=become_job,
            )

        try:
            return spawn()
        except OSError as error:
            if error.errno != errno.ENOEXEC:
                raise
            # A shell runs a script that has no #! line, and Python does not.
            return spawn(b'/bin/sh', b'-c', b'exec "$@"', b'sh')

    def put_in_front(self, group: int) -> None:
        if self.terminal is not None:
            with suppress(OSError):
                os.tcsetpgrp(self.terminal, group)

    def handle_requests(self, pid: int) -> None:
        with suppress(OSError):
            while True:
                for request in self.keeper.receive():
                    if request['message'] == 'front':
                        self.put_in_front(pid)
                    elif request['message'] == 'continue':
                        os.killpg(pid, signal.SIGCONT)
                    else:
                        # A keeper that disappears without sending `farewell` was killed with the user's whole job, as
                        # by `kill -9 %1`. Without playbill, that would have killed the command too.
                        if request['message'] == 'gone':
                            os.killpg(pid, signal.SIGKILL)
                        return


def limit_open_files(soft: int) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
