"""`playbill run --resume`: notifies the handlers that earlier runs lost.

This is the only code of playbill's that changes a run, and Ansible loads it only when the user gives that flag. A
handler is notified when its host reaches the task that notified it before. Ansible then runs it at the usual point,
with the play's variables, and before any later task puts the host back into service.
"""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass
from typing import Any

from ansible import context
from ansible.playbook.handler import Handler
from ansible.plugins.callback import CallbackBase
from ansible.release import __version__
from ansible.template import Templar
from ansible.utils.display import Display

from playbill_recorder import command, hosts, tasks
from playbill_recorder.handlers import Handlers, runs_once, topics_in
from playbill_recorder.internals import Silence, attempt, held_by_caller, part_of
from playbill_recorder.process import started

TEMPLATE = re.compile(r'\{[{%].*[%}]\}', re.DOTALL)
MOST_HOSTS_NAMED = 50


@dataclass
class Owed:
    """A handler that is owed on one host. source/store/debt.ts describes the fields."""

    key: str
    name: str
    play: str
    trigger: dict[str, Any]
    # How often in this playbook the host has reached a task that matches the trigger.
    times_reached: int = 0
    is_notified: bool = False


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = 'aggregate'
    CALLBACK_NAME = 'playbill_resume'
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__(display=Silence())
        (process,) = started
        self.events = process.events
        # A script may start Ansible several times. This file lists the handlers that have passed, so that a later start
        # does not run them again.
        self.passed_file = f'{process.resume_file}.passed'
        self.passed = read_passed(self.passed_file)
        self.owed: dict[str, list[Owed]] = {}
        self.play_names: dict[int, str] = {}
        self.play = ''
        is_dry_run = context.CLIARGS['check']
        with open(str(process.resume_file), encoding='utf-8') as file:
            debts = [debt for debt in json.load(file) if json.loads(debt['deployment']) == command.deployment()]
        for debt in [] if is_dry_run else debts:
            for host in debt['hosts']:
                self.owed.setdefault(host, []).append(Owed(debt['key'], debt['name'], debt['play'], debt['trigger']))
        self.announce()
        self.events.write('resume')

    def announce(self) -> None:
        inventory = held_by_caller('TaskQueueManager').get_inventory()
        outside_limit = set(inventory.hosts) - set(hosts.hosts_of(inventory, 'all'))
        hosts_by_handler: dict[str, list[str]] = {}
        for host in self.owed:
            for name in {owed.name for owed in self.unpaid_on(host) if host not in outside_limit}:
                hosts_by_handler.setdefault(name, []).append(host)
        lines = [f'  {name}, on {some_of(own)}' for name, own in sorted(hosts_by_handler.items())]
        if lines:
            lead = 'playbill: --resume will also run these handlers, which an earlier run lost:'
            Display().display('\n'.join([lead, *lines]), stderr=True, screen_only=True)

    def unpaid_on(self, host: str) -> list[Owed]:
        return [owed for owed in self.owed.get(host, ()) if (owed.key, host) not in self.passed]

    def v2_playbook_on_start(self, playbook: Any) -> None:
        # Note the names before Ansible templates them at each play's start. The key is the play's parsed YAML, which
        # all copies of a play share.
        self.play_names = {id(play._ds): hosts.name_of_play(play) for play in playbook.get_plays()}
        for own in self.owed.values():
            for owed in own:
                owed.times_reached = 0

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self.play = self.play_names.get(id(play._ds), '')

    def v2_runner_on_ok(self, result: Any) -> None:
        self.see(result, 'passed')

    def v2_runner_on_skipped(self, result: Any) -> None:
        self.see(result, 'went on')

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.see(result, 'went on' if ignore_errors else 'failed')

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.see(result, 'failed')

    def see(self, result: Any, outcome: str) -> None:
        task, host = part_of(result, 'task'), part_of(result, 'host')
        if not self.owed:
            return
        if tasks.is_handler(task):
            if outcome != 'went on' and task.check_mode is not True:
                self.note_handler(task, host.name, has_passed=outcome == 'passed')
            return
        for owed in self.unpaid_on(host.name):
            if owed.is_notified or owed.play != self.play or not is_trigger(task, owed.trigger):
                continue
            owed.times_reached += 1
            if outcome != 'failed' and owed.times_reached >= owed.trigger['occurrence']:
                problem = notify(owed.name, task, host)
                owed.is_notified = problem is None
                self.events.write('resumed', host=host.name, handler=owed.name, problem=problem)

    def note_handler(self, task: Any, host: str, has_passed: bool) -> None:
        """Records whether an owed handler has passed.

        A handler that includes tasks passes before those tasks run, so a failure in one of them undoes the pass.
        """
        names = {task.get_name()} if has_passed else {each.get_name() for each in (task, *includes_around(task))}
        inventory = held_by_caller('TaskQueueManager').get_inventory()
        served = hosts.hosts_of(inventory, 'all', in_batch=True) if has_passed and runs_once(task) else []
        for each in {host, *served}:
            for owed in self.owed.get(each, ()):
                # A role's handler is the same in every play, but two plays can each define a handler with the same
                # name.
                if owed.name in names and (owed.play == self.play or task._role is not None):
                    (self.passed.add if has_passed else self.passed.discard)((owed.key, each))
                    with open(self.passed_file, 'a', encoding='utf-8') as file:
                        file.write(json.dumps([owed.key, each, has_passed]) + '\n')


def read_passed(path: str) -> set[tuple[str, str]]:
    if not os.path.exists(path):
        return set()
    with open(path, encoding='utf-8') as file:
        latest = {(key, host): has_passed for key, host, has_passed in map(json.loads, file)}
    return {pair for pair, has_passed in latest.items() if has_passed}


def some_of(names: list[str]) -> str:
    rest = len(names) - MOST_HOSTS_NAMED
    return ', '.join(names[:MOST_HOSTS_NAMED]) + (f' and {rest} more' if rest > 0 else '')


def includes_around(task: Any) -> list[Any]:
    parent = task._parent
    return [] if parent is None else [*([parent] if hasattr(parent, 'action') else []), *includes_around(parent)]


def is_trigger(task: Any, trigger: dict[str, Any]) -> bool:
    """Whether this is the task that notified the handler in the earlier run.

    Tasks are compared by file and name, since a repair may have changed the line. A template in the name matches any
    text.
    """
    if task.get_path().rpartition(':')[0] != trigger['file']:
        return False
    written = attempt(lambda: str(task._ds['name']).strip()) or ''
    if not TEMPLATE.search(written):
        return bool(task.get_name().strip() == trigger['name'])
    pattern = '.*'.join(map(re.escape, TEMPLATE.split(written)))
    return re.fullmatch(rf'(?:\S+ : )?{pattern}', trigger['name'], re.DOTALL) is not None


def notify(name: str, task: Any, host: Any) -> str | None:
    """Notifies a handler. Returns None, or else why it could not, as a word that source/store/record.ts lists."""
    iterator = held_by_caller('PlayIterator', 'iterator')
    if iterator._play.check_mode is True or task.check_mode is True:
        return 'dry-run'
    handlers = Handlers(iterator)
    for handler in handlers.all():
        fill_in_name(handler, iterator._play)
    if not any(handler.get_name() == name for handler in handlers.all()):
        return 'no-handler'
    chosen = [handler for handler in reachable_from(task, handlers, name) if handler.get_name() == name]
    for handler in chosen:
        handler.notify_host(host)
    if chosen and __version__.startswith('2.14.'):
        append_spare_handler(iterator)
    return None if chosen else 'not-notified'


def append_spare_handler(iterator: Any) -> None:
    """Works around a fault in Ansible 2.14, by adding a handler that nothing notifies to the end of the play's list.

    While some hosts run the last handler of that list, 2.14 lets the others go on to their next task. If that task is
    `run_once`, the handler is put off until after it, when its host may be back in service. Resuming often runs a
    handler on only some hosts, so it would trigger this fault in playbooks that otherwise never meet it.
    """
    if iterator.handlers[-1].action is not None:
        spare = Handler()
        iterator.handlers.append(spare)
        iterator._play.handlers[-1].block.append(spare)


def fill_in_name(handler: Any, play: Any) -> None:
    """Templates a handler's name. Ansible does so only at the first notification, and this run may have none."""
    if not handler.cached_name and TEMPLATE.search(handler.name or ''):
        variables = play.get_variable_manager().get_vars(play=play, task=handler)
        name = attempt(lambda: Templar(loader=play.get_loader(), variables=variables).template(handler.name))
        if name:
            handler.name, handler.cached_name = name, True


def reachable_from(task: Any, handlers: Handlers, name: str) -> list[Any]:
    """The handlers that a change in this task would run, directly or through other handlers."""
    reached: list[Any] = []
    notifiers, may_notify_any = [task], False
    while notifiers:
        notifier = notifiers.pop()
        topics = topics_in(notifier.notify)
        may_notify_any = (
            may_notify_any or tasks.is_action(notifier, *tasks.INCLUDES) or any(map(TEMPLATE.search, topics))
        )
        for handler in handlers.notified_by(topics):
            if not any(handler is each for each in reached):
                reached.append(handler)
                notifiers.append(handler)
    # A template or an included file may notify any handler, so fall back to finding the handler by its name.
    is_missing = may_notify_any and all(handler.get_name() != name for handler in reached)
    return handlers.notified_by([name]) if is_missing else reached
