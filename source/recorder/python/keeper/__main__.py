"""The keeper starts the user's command and carries its output until it ends, even if playbill dies.

A command dies when its output is closed, so that output goes to a process that does nothing else. Python can also give
the command a pseudo-terminal, which Node cannot. The keeper must run on Python 3.6, which some systems still have as
python3. source/recorder/keeper.ts starts it, and lists the messages that it sends.
"""

import errno
import os
import select
import shutil
import signal
import sys
from contextlib import suppress
from typing import Any, Dict, List, Optional

from files import Files, write_all
from leader import as_bytes, start_leader
from link import Link, Message
from terminal import open_terminal

HOME = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
TICK_SECONDS = 0.05
NOT_EXECUTABLE, NOT_FOUND = 126, 127

# The most reads after the command has ended. A process that it left behind may go on writing for ever.
MOST_LAST_READS = 100


class Keeper:
    def __init__(self, link: Link, job: Dict[str, Any]) -> None:
        self.link, self.job = link, job
        self.files = Files(job['recording'])
        if job['isInStore']:
            self.files.show_running()
        self.terminal = open_terminal(link, self.files, job['leave'])
        self.leader: Optional[Link] = None
        self.pid: Optional[int] = None
        self.status: Optional[int] = None
        self.was_hung_up = self.is_in_front = False
        # Signals that arrived before the leader reported the command's process id.
        self.early_signals: List[int] = []
        # For each descriptor that the command's output is read from, the descriptor that the output is copied to. The
        # pseudo-terminal has None, because `Terminal` deals with its output.
        self.outlets: Dict[int, Optional[int]] = {}

    def start(self) -> None:
        terminal, job = self.terminal, self.job
        self.is_in_front = terminal is not None and terminal.is_in_front()
        streams = {fd: terminal.inner for fd in (0, 1, 2) if terminal and os.isatty(fd)}
        if terminal:
            self.outlets[terminal.outer] = None
            if 'GPG_TTY' in job['environment']:
                job['environment']['GPG_TTY'] = os.ttyname(terminal.inner)
        for fd in (1, 2):
            # If stdout and stderr go to the same place, they share one pipe, so that their order is kept.
            if fd == 2 and os.path.sameopenfile(1, 2):
                streams[2] = streams[1]
            elif fd not in streams:
                source, streams[fd] = os.pipe()
                self.outlets[source] = fd
        # The command is outside the user's job, so a signal to that job has to be passed on.
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGTSTP):
            signal.signal(number, self.take_signal)
        inner = terminal.inner if terminal else None
        self.leader = start_leader(job, streams, inner, self.is_in_front, [*self.outlets, *self.link.fds])
        for fd in {*streams.values(), *job['descriptors'], inner} - {None}:
            os.close(fd)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)

    def take_signal(self, number: int, _frame: Any) -> None:
        if number == signal.SIGHUP:
            self.was_hung_up = True
        # While playbill is alive, it receives the same signal and asks the keeper to pass it on.
        elif number == signal.SIGTSTP or not self.link.fds:
            self.signal_command(number)

    def signal_command(self, number: int) -> None:
        if self.pid is None:
            self.early_signals.append(number)
        elif self.status is None:
            with suppress(OSError):
                os.killpg(self.pid, number)

    def run(self) -> None:
        self.start()
        while self.leader and self.leader.fds and self.status is None:
            self.step()
        for _ in range(MOST_LAST_READS):
            if not self.outlets or not self.step():
                break

    def step(self) -> bool:
        """Waits briefly for output, keys or messages, and handles them. Returns whether there was any output."""
        terminal, leader = self.terminal, self.leader
        keys = terminal.watch() if terminal else []
        if terminal and not self.is_in_front and terminal.is_in_front():
            self.is_in_front = True
            self.tell_leader('front')
        requests, reports = self.link.fds, leader.fds if leader else []
        ready = select.select([*requests, *self.outlets, *keys, *reports], [], [], TICK_SECONDS)[0]
        outputs = [fd for fd in ready if fd in self.outlets]
        for fd in ready:
            if fd in outputs:
                self.pass_on(fd)
            elif fd in requests:
                for request in self.link.receive():
                    self.handle_request(request)
            elif leader and fd in reports:
                for report in leader.receive():
                    self.handle_report(report)
            elif terminal:
                terminal.pass_keys(fd)
        if not ready:
            for source in self.unread_sources():
                self.close_source(source)
        return bool(outputs)

    def tell_leader(self, message: str) -> None:
        if self.leader:
            self.leader.send(message)

    def handle_request(self, request: Message) -> None:
        if self.terminal:
            self.terminal.handle_request(request['message'])
        if request['message'] == 'signal':
            self.signal_command(request['signal'])
        elif request['message'] == 'compress':
            self.files.compress()
        self.link.send('done')

    def handle_report(self, report: Message) -> None:
        if report['message'] == 'started':
            self.pid = report['pid']
            for number in self.early_signals:
                self.signal_command(number)
        elif report['message'] == 'ended':
            self.status = report['status']
        elif report['message'] == 'refused':
            program = as_bytes(self.job['command'][0]).decode(errors='replace')
            message = f'playbill: cannot start {program!a}: {os.strerror(report["errno"])}\n'.encode()
            self.files.save(message)
            write_all(2, message)
            self.status = NOT_FOUND if report['errno'] == errno.ENOENT else NOT_EXECUTABLE
        # After SIGSTOP the user's job is left running, since whoever sent that signal will continue the command.
        elif report['message'] == 'stopped' and report['signal'] != signal.SIGSTOP:
            self.stop_job()

    def stop_job(self) -> None:
        """Stops the user's job because the command has stopped, and continues the command when the job is continued.

        The command stops at Ctrl-z, or when it reads the terminal in the background. The user's shell can see that only
        if its own job stops too.
        """
        if self.terminal:
            self.terminal.release_keys()
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        os.killpg(0, signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, self.take_signal)
        self.tell_leader('front')
        self.tell_leader('continue')

    def pass_on(self, source: int) -> None:
        try:
            data = os.read(source, 1 << 16)
        except BlockingIOError:
            return
        except OSError:
            # On Linux, reading a pseudo-terminal fails once its other side has been closed.
            data = b''
        if not data:
            del self.outlets[source]
            return
        if not self.files.save(data):
            self.link.send('unsaved')
        outlet = self.outlets[source]
        if outlet is not None and isinstance(write_all(outlet, data), BrokenPipeError):
            self.close_source(source)
        if self.terminal:
            self.terminal.take_output(data, is_own=outlet is None)

    def unread_sources(self) -> List[int]:
        """The command's pipes whose output has no reader any more, for example because `head` has exited."""
        # Some builds of Python for the Mac have no poll. There, a closed pipe is noticed at the next write to it.
        if not hasattr(select, 'poll'):
            return []
        poll = select.poll()
        for outlet in set(self.outlets.values()):
            if outlet is not None:
                poll.register(outlet, 0)
        closed = [fd for fd, events in poll.poll(0) if events & (select.POLLERR | select.POLLHUP)]
        return [source for source, outlet in self.outlets.items() if outlet in closed]

    def close_source(self, source: int) -> None:
        """Closes a pipe, so that the command finds that its reader has gone.

        The pipe stays open if the reader was lost together with playbill or the terminal, since the run must survive
        that.
        """
        if self.status is None and self.link.fds and not self.was_hung_up:
            os.close(source)
            del self.outlets[source]
            self.files.has_closed_output = True

    def finish(self) -> None:
        if self.terminal:
            self.terminal.detach()
        if self.status is not None:
            self.files.close(self.status)
        self.link.send('ended', status=self.status)
        # playbill reads the plain files for its summary, and then asks for them to be compressed.
        while self.link.fds:
            self.step()
        self.files.compress()
        # Close the streams that are no longer needed, because their readers wait for the end. Only the output of a
        # process that the command left behind is still carried.
        for fd in {0, 1, 2} - set(self.outlets.values()):
            os.close(fd)
        while self.outlets:
            self.step()


def main() -> None:
    # These signals are meant for the command. They get an empty handler, because the command would inherit SIG_IGN.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    link = Link(int(sys.argv[1]))
    jobs: List[Message] = []
    while not jobs:
        jobs = link.receive()
    try:
        keeper = Keeper(link, jobs[0])
    except OSError as error:
        link.send('refused', reason=error.strerror)
        return
    # Until playbill gets this message, it assumes that the command has not started, and may start it in another way.
    link.send('starting', terminal=keeper.terminal is not None and keeper.terminal.is_in_front())
    try:
        keeper.run()
        keeper.finish()
    finally:
        keeper.tell_leader('farewell')
        with suppress(OSError):
            shutil.rmtree(HOME)


main()
