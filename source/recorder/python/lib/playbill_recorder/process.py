"""Records what no callback is told: the command, the warnings and errors that are printed, and the exit status."""

from __future__ import annotations

import atexit
import json
import os
import re
import sys
from typing import Any, Callable

from ansible import context
from ansible.release import __version__
from ansible.utils.display import Display

from . import command
from .events import Events
from .internals import attempt, callers, held_by_caller
from .masking import Masker
from .vault import Decrypted, decrypt_again

MESSAGE = re.compile(r'\s*(?:\[(?:ERROR|(?:DEPRECATION )?WARNING)\]|ERROR!)')


class Process:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.events = Events(settings['folder'])
        self.keeps_only_printed: bool = settings['keepsOnlyPrinted']
        self.resume_file: str | None = settings.get('resumeFile')
        self.masker = Masker(attempt(lambda: Decrypted().take_new))
        self.status: int | None = None
        self.before_end: Callable[[], None] = lambda: None
        try:
            decrypt_again(held_by_caller('PlaybookExecutor')._loader)
        except Exception:
            self.masker.give_up()
        attempt(self.learn_passwords)
        added = command.added_variables(os.environ, settings['environment'])
        self.events.write(
            'process',
            ansible=__version__,
            command=attempt(self.words),
            folder=attempt(os.getcwd),
            playbooks=attempt(lambda: list(context.CLIARGS['args'])),
            inventories=attempt(lambda: list(context.CLIARGS['inventory'])),
            real_inventories=attempt(command.real_inventories),
            variables_digest=attempt(lambda: command.digest_of([extra_variables(), added], settings['keyFile'])),
            check=attempt(lambda: bool(context.CLIARGS['check'])),
            **self.environment(list(added)),
        )
        for text in attempt(lambda: list(Display()._warns)) or ():
            self.write_message(text)
        attempt(self.watch_display)
        self.watch_exit()

    def learn_passwords(self) -> None:
        executor = held_by_caller('PlaybookExecutor')
        for password in [*executor.passwords.values(), *(each.bytes for _, each in executor._loader._vault.secrets)]:
            if password:
                self.masker.learn(password.decode() if isinstance(password, bytes) else password)

    def words(self) -> list[str]:
        values = command.option_values(context.CLIARGS)
        stored = {value: command.HIDDEN if self.keeps_only_printed else self.masker.clean(value) for value in values}
        return command.with_values_replaced(sys.argv, stored)

    def environment(self, added: list[str]) -> dict[str, Any]:
        """The environment that a second run needs: the ANSIBLE_ variables, and the names of any that are withheld."""
        own = [name for name in os.environ if name.startswith('ANSIBLE_')]
        withheld = [name for name in own if self.keeps_only_printed or command.is_secret_setting(name)]
        kept = {name: os.environ[name] for name in own if name not in withheld}
        return {'environment': self.masker.clean(kept), 'withheld': added + withheld}

    def write_message(self, text: str) -> None:
        # Skip messages that a callback prints, because the recorded result already has them.
        if MESSAGE.match(text) and not any(frame.f_code.co_name == 'send_callback' for frame in callers()):
            self.events.write('message', text=self.masker.as_name(text.strip()))

    def watch_display(self) -> None:
        display = Display.display

        def display_and_note(own: Any, msg: Any, *args: Any, **options: Any) -> Any:
            if self.events.is_open:
                attempt(lambda: self.masker.see_printed(msg))
                attempt(lambda: self.write_message(msg))
            return display(own, msg, *args, **options)

        Display.display = display_and_note

    def watch_exit(self) -> None:
        real_exit = sys.exit

        def note_and_exit(status: Any = None) -> Any:
            self.status = int(status) if isinstance(status, int) else None
            real_exit(status)

        sys.exit = note_and_exit
        atexit.register(self.end)

    def end(self) -> None:
        if self.events.is_open:
            attempt(self.before_end)
            self.events.write('end', status=self.status)


def extra_variables() -> Any:
    return held_by_caller('PlaybookExecutor')._variable_manager.extra_vars


# Ansible constructs the callbacks without arguments, so they find the `Process` in this list.
started: list[Process] = []


def start(settings: str) -> Process:
    started.append(Process(json.loads(settings)))
    return started[-1]
