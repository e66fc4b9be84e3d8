"""The command's pseudo-terminal. The keeper connects it to the user's terminal, except while the explorer is shown."""

import fcntl
import os
import select
import shlex
import stat
import termios
import time
import tty
from contextlib import suppress
from typing import List, Optional

from files import Files, write_all
from link import Link
from prompts import Prompts

# How much of the output that the explorer has hidden is shown above a prompt.
CONTEXT_LINES, CONTEXT_BYTES = 40, 8000
# Ctrl-]
BACK_TO_EXPLORER = b'\x1d'
# Indexes into the list that termios.tcgetattr returns.
OUTPUT_MODES, LOCAL_MODES, CHARACTERS = 1, 3, 6


def open_terminal(link: Link, files: Files, leave: str) -> Optional['Terminal']:
    """Creates the command's terminal. Returns None if the user has no terminal, or if none can be created."""
    try:
        return Terminal(os.open('/dev/tty', os.O_RDWR), link, files, leave.encode())
    except (OSError, termios.error):
        return None


def is_line_mode(terminal: int) -> bool:
    """Whether the terminal echoes keys and hands on whole lines, as it does unless a program has changed that."""
    modes = termios.tcgetattr(terminal)[LOCAL_MODES]
    return bool(modes & termios.ECHO and modes & termios.ICANON)


class Terminal:
    def __init__(self, user: int, link: Link, files: Files, leave: bytes) -> None:
        self.user, self.link, self.files, self.leave = user, link, files, leave
        # In a pipeline or a script, another program such as a pager may want the keys.
        self.is_shared = not os.isatty(1) and (not os.isatty(0) or stat.S_ISFIFO(os.fstat(1).st_mode))
        self.usual_mode = self.own_mode = termios.tcgetattr(user)
        # The keeper holds the outer (master) side, and the command gets the inner one.
        self.outer, self.inner = os.openpty()
        if is_line_mode(user):
            termios.tcsetattr(self.inner, termios.TCSANOW, self.usual_mode)
        os.set_blocking(self.outer, False)
        self.size = b''
        self.copy_size()
        self.prompts = Prompts()
        self.question: Optional[str] = None
        # False once the command has ended.
        self.is_attached = True
        # is_hidden: the explorer has the user's terminal. is_lent: the command has it only for a prompt. has_keys: the
        # keeper has put it in raw mode, and passes on every key.
        self.is_hidden = self.is_lent = self.has_keys = self.is_unsettled = False
        # unseen: output that came while the explorer was shown. echoed: typed text that the user's terminal has already
        # shown, so that the command's echo of it must be dropped.
        self.unseen = self.echoed = b''
        self.has_skipped = False
        # The descriptor of the named pipe from `offer_answers`, once there is one.
        self.answers: List[int] = []

    def front_group(self) -> Optional[int]:
        """The foreground process group of the user's terminal, or None once that terminal is lost."""
        try:
            return os.tcgetpgrp(self.user)
        except OSError:
            return None

    def is_in_front(self) -> bool:
        return self.front_group() == os.getpgrp()

    def detach(self) -> None:
        self.is_attached = False
        self.release_keys()
        with suppress(OSError):
            os.unlink(self.answers_path)

    def watch(self) -> List[int]:
        """Checks for prompts and updates the terminals' mode and size. Returns the descriptors to read keys from."""
        if not self.is_attached:
            return []
        passes_lines = False
        with suppress(OSError, termios.error):
            self.look_for_prompt()
            is_asking = self.question is not None
            if not self.is_in_front():
                self.release_keys()
                if is_asking and not self.answers and (not self.link.fds or self.front_group() is None):
                    self.offer_answers()
            elif self.is_shared and is_line_mode(self.outer):
                # Without playbill, the command would have left the terminal's mode alone too.
                self.release_keys()
                passes_lines = is_line_mode(self.user) and (is_asking or os.isatty(0))
            elif not self.is_hidden:
                self.take_keys(termios.TCSANOW)
            self.copy_size()
        return [self.user, *self.answers] if self.has_keys or passes_lines else self.answers

    def look_for_prompt(self) -> None:
        has_usual_mode = is_line_mode(self.outer)
        # Output that has not been read yet may be the prompt, or the end of its line.
        if select.select([self.outer], [], [], 0)[0]:
            self.prompts.see_output(b'')
        question = self.prompts.question(has_usual_mode)
        is_unsettled = question is not None or self.prompts.is_unsettled
        if question != self.question:
            self.link.send('answered' if question is None else 'asking', question=question)
        if self.is_unsettled and not is_unsettled:
            self.link.send('going on')
        self.question, self.is_unsettled = question, is_unsettled

    def copy_size(self) -> None:
        size = fcntl.ioctl(self.user, termios.TIOCGWINSZ, bytes(8))
        if size != self.size:
            self.size = fcntl.ioctl(self.outer, termios.TIOCSWINSZ, size)

    def take_keys(self, when: int) -> None:
        if self.has_keys or not self.is_attached or not self.is_in_front():
            return
        self.usual_mode = termios.tcgetattr(self.user)
        tty.setraw(self.user, when)
        self.has_keys = True
        if self.is_shared:
            # The other programs of a pipeline still need their newlines to return the cursor.
            mode = termios.tcgetattr(self.user)
            mode[OUTPUT_MODES] = self.usual_mode[OUTPUT_MODES]
            termios.tcsetattr(self.user, termios.TCSANOW, mode)
        self.own_mode = termios.tcgetattr(self.user)

    def release_keys(self) -> None:
        with suppress(termios.error):
            # Restore the mode only if it is still ours. A shell or a pager may have set its own since.
            if self.has_keys and termios.tcgetattr(self.user) == self.own_mode:
                termios.tcsetattr(self.user, termios.TCSANOW, self.usual_mode)
        self.has_keys = False

    @property
    def answers_path(self) -> str:
        return os.path.join(self.files.folder, 'answer')

    def offer_answers(self) -> None:
        """Creates a named pipe through which a prompt can be answered when playbill or the terminal has gone."""
        os.mkfifo(self.answers_path, 0o600)
        self.answers = [os.open(self.answers_path, os.O_RDWR)]
        self.say(f'the command is waiting. To answer it, type a line into: head -1 > {shlex.quote(self.answers_path)}')

    def say(self, text: str) -> None:
        write_all(self.user, os.fsencode(f'\r\nplaybill: {text}\r\n'))

    def pass_keys(self, source: int) -> None:
        with suppress(OSError, termios.error):
            keys = os.read(source, 4096)
            if self.is_lent and keys == BACK_TO_EXPLORER:
                self.link.send('dismissed')
                return
            if source == self.user and not self.has_keys and self.is_in_front():
                # The user's terminal has echoed this line already. An empty read means Ctrl-d.
                self.echoed += keys.replace(b'\n', b'\r\n')
                keys = keys or termios.tcgetattr(self.outer)[CHARACTERS][termios.VEOF]
            self.prompts.see_keys(keys)
            os.write(self.outer, keys)

    def take_output(self, data: bytes, is_own: bool) -> None:
        """Shows or holds back the command's output, and searches it for prompts.

        `is_own` is False for output that went to a pipe instead of this terminal. That output is only searched.
        """
        self.prompts.see_output(data)
        if is_own and not self.is_hidden:
            repeated = len(os.path.commonprefix([self.echoed, data]))
            self.echoed = self.echoed[repeated:] if repeated == len(data) else b''
            write_all(self.user, data[repeated:])
        elif is_own:
            self.unseen += data
            # Keep only the last lines, unless saving has failed and this is the only copy of the output.
            if not self.files.problem:
                context = b'\n'.join(self.unseen[-CONTEXT_BYTES:].split(b'\n')[-CONTEXT_LINES:])
                self.has_skipped = self.has_skipped or context != self.unseen
                self.unseen = context

    def handle_request(self, request: str) -> None:
        with suppress(OSError, termios.error):
            if request == 'interrupt':
                os.write(self.outer, termios.tcgetattr(self.outer)[CHARACTERS][termios.VINTR])
            elif request == 'hide':
                self.is_hidden, self.is_lent = True, False
                self.release_keys()
            elif request == 'gone':
                self.recover()
            elif request in ('show', 'lend'):
                self.is_lent = request == 'lend'
                self.prompts.is_open = self.prompts.is_open or (self.is_lent and self.question is None)
                self.show()

    def show(self) -> None:
        if not self.is_hidden:
            return
        self.is_hidden = False
        # A key that was meant for the explorer must not answer a prompt.
        self.take_keys(termios.TCSAFLUSH)
        if self.is_attached or self.files.problem:
            if self.has_skipped:
                self.say('the lines before these are in the recording.')
            write_all(self.user, self.unseen)
        self.unseen, self.has_skipped = b'', False

    def recover(self) -> None:
        """Restores the user's terminal after playbill has gone, perhaps without leaving the explorer's screen."""
        self.is_lent = False
        if self.is_hidden:
            write_all(self.user, self.leave)
        # The explorer's raw mode has signals off, and a shell that has taken the terminal back has them on.
        if self.is_hidden and not termios.tcgetattr(self.user)[LOCAL_MODES] & termios.ISIG:
            termios.tcsetattr(self.user, termios.TCSANOW, self.usual_mode)
        self.release_keys()
        # Wait a moment, because the user's shell may be about to take the terminal back.
        time.sleep(0.2 if self.is_attached else 0)
        self.show()
