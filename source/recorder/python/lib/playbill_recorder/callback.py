"""Turns Ansible's callbacks into events."""

from __future__ import annotations

import copy
import functools
import re
from typing import Any, Callable

from ansible import constants
from ansible.plugins.callback import CallbackBase
from ansible.utils.display import Display

from . import hosts, tasks
from .console import Console
from .handlers import Handlers
from .internals import Silence, attempt, callers, held_by_caller, is_debugger_redoing, part_of, uncensored_result
from .process import started
from .results import Results

# These stdout callbacks print all that the default one does, though perhaps only at the end.
COMPLETE_CALLBACKS = ('default', 'json', 'jsonl')

QUOTED = re.compile(r'"[^"]*"|\'[^\']*\'')


def never_raises(method: Callable[..., None]) -> Callable[..., None]:
    """Makes a callback record an exception as a `gap` event. Ansible would print a warning, or for some errors die."""

    @functools.wraps(method)
    def guarded(self: Recorder, *args: Any, **options: Any) -> None:
        try:
            if self.events.is_open:
                method(self, *args, **options)
        except Exception as error:
            self.events.write('gap', reason=f'{type(error).__name__} in {method.__name__}')

    return guarded


class Recorder(CallbackBase):
    def __init__(self) -> None:
        super().__init__(display=Silence())
        (process,) = started
        process.before_end = self.end_playbook
        self.events, self.masker = process.events, process.masker
        self.keeps_only_printed = process.keeps_only_printed
        self.queue = held_by_caller('TaskQueueManager')
        self.inventory = attempt(lambda: self.queue.get_inventory())
        self.first_groups = attempt(lambda: hosts.groups_of(self.inventory)) or {}
        self.plays: list[Any] = []
        self.play_number = 0
        self.batch: list[str] | None = None
        self.iterator: Any = None
        self.handlers = Handlers(None)
        self.positions: dict[str, int] = {}
        self.task_numbers: dict[str, int] = {}
        self.rescues: dict[str, int] = {}
        self.private_variables: list[str] = []

    def look_at_console(self) -> Console:
        # Older versions of Ansible keep the stdout callback in its own attribute. Newer ones put it first in the list.
        stdout = attempt(lambda: getattr(self.queue, '_stdout_callback', None) or self.queue._callback_plugins[0])
        name = attempt(lambda: stdout._load_name.rpartition('.')[2]) if stdout else None
        self.masker.printed = None if name in COMPLETE_CALLBACKS else set()
        options = getattr(stdout, '_plugin_options', {})
        settings = {'warnings': 'ACTION_WARNINGS', 'deprecations': 'DEPRECATION_WARNINGS'}
        return Console(
            verbosity=Display().verbosity,
            shows_ok=options.get('display_ok_hosts', True),
            shows_skipped=options.get('display_skipped_hosts', True),
            notes={field for field, setting in settings.items() if vars(constants).get(setting, True)},
            # Ansible's own formatter changes the diff that it is given.
            format_diff=lambda diff: self._get_diff(copy.deepcopy(diff)),
        )

    @never_raises
    def v2_playbook_on_start(self, playbook: Any) -> None:
        self.results = Results(self.look_at_console(), self.masker, self.keeps_only_printed)
        self.plays, self.play_number = playbook.get_plays(), 0
        self.events.write('playbook', path=attempt(lambda: str(playbook._file_name)))
        self.write_plan()

    def write_plan(self) -> None:
        """Records the plays that are still to come. Tasks can change the inventory, so this is repeated at the end."""
        plays = []
        for number, play in enumerate(self.plays[self.play_number :], self.play_number):
            before = self.plays[max(0, self.play_number - 1) : number]
            planned = attempt(functools.partial(hosts.planned_hosts, self.inventory, play, before))
            plays.append({'name': self.masker.as_name(hosts.name_of_play(play)), 'hosts': planned})
        self.events.write('plan', plays=plays, groups=attempt(self.kept_groups))

    def kept_groups(self) -> dict[str, list[str]]:
        """The groups to record. Tasks name their groups after values, so those groups count as unprinted values."""
        groups = hosts.groups_of(self.inventory)
        return {name: groups[name] for name in groups if not self.keeps_only_printed or name in self.first_groups}

    @never_raises
    def v2_playbook_on_vars_prompt(self, varname: str, private: bool = True, *args: Any, **options: Any) -> None:
        if private:
            self.private_variables.append(varname)

    @never_raises
    def v2_playbook_on_play_start(self, play: Any) -> None:
        self.end_batch()
        while self.private_variables:
            self.masker.learn(str(play.vars.get(self.private_variables.pop(), '')))
        # Find the original play in the executor's frame. A callback gets only a copy, whose id ansible-runner changes.
        held = [id(frame.f_locals.get('play')) for frame in callers() if 'play' in frame.f_code.co_varnames]
        number = next((number for number, each in enumerate(self.plays, 1) if id(each) in held), None)
        is_first = number != self.play_number
        self.play_number = number or self.play_number
        self.batch = attempt(lambda: hosts.hosts_of(self.inventory, play.hosts, in_batch=True))
        self.task_numbers, self.positions = {}, {}
        self.events.write(
            'batch',
            play=number,
            name=self.masker.as_name(hosts.name_of_play(play)),
            play_hosts=attempt(lambda: hosts.hosts_of(self.inventory, play.hosts)) if is_first else None,
            hosts=self.batch,
            strategy=attempt(lambda: str(play.strategy)),
            max_fail_percentage=attempt(lambda: float(play.max_fail_percentage)),
        )

    def end_batch(self) -> None:
        batch, iterator = self.batch, self.iterator
        self.batch = self.iterator = None
        if batch is None:
            return
        self.events.write(
            'batch_end',
            failed=attempt(lambda: hosts.failed_hosts(self.queue)),
            unfinished=attempt(lambda: [host for host in batch if hosts.has_tasks_left(iterator, host)]),
            waiting=attempt(lambda: self.waiting_on(batch)) if self.task_numbers else {},
        )

    def waiting_on(self, batch: list[str]) -> dict[str, list[str]]:
        waiting = ((host, self.handlers.waiting_on(host)) for host in batch)
        return {host: self.masker.as_name(names) for host, names in waiting if names}

    def end_playbook(self) -> None:
        self.end_batch()
        if self.plays:
            self.write_plan()
        self.plays = []

    @never_raises
    def v2_playbook_on_no_hosts_matched(self) -> None:
        self.events.write('no_hosts')

    @never_raises
    def v2_playbook_on_no_hosts_remaining(self) -> None:
        self.events.write('abort')

    @never_raises
    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        self.start_task(task)

    @never_raises
    def v2_playbook_on_handler_task_start(self, task: Any) -> None:
        self.start_task(task)
        # A meta task has no result, so note here that the handler has run.
        if tasks.is_action(task, 'meta'):
            attempt(lambda: self.handlers.note_run(task))

    def start_task(self, task: Any) -> None:
        if self.iterator is None:
            self.iterator = held_by_caller('PlayIterator', 'iterator')
            self.handlers = Handlers(self.iterator)
            self.positions = attempt(lambda: tasks.positions_in(self.iterator)) or {}
        position = self.positions.get(id_of(task))
        self.events.write(
            'task',
            task=self.task_numbers.setdefault(id_of(task), len(self.task_numbers) + 1),
            name=self.masker.as_name(task.get_name().strip()),
            handler=tasks.is_handler(task) or None,
            action=attempt(lambda: str(task.action)),
            clears_errors=attempt(lambda: tasks.clears_errors(task)) or None,
            path=attempt(lambda: str(task.get_path())) or None,
            tags=attempt(lambda: self.masker.as_name(sorted(map(str, task.tags)))) or None,
            when=None if self.keeps_only_printed else attempt(lambda: self.conditions_of(task)) or None,
            parents=attempt(lambda: self.masker.as_name(tasks.parents_of(task))) or None,
            run_once=attempt(lambda: task.run_once is True) or None,
            any_errors_fatal=attempt(lambda: task.any_errors_fatal is True) or None,
            position=[position, len(self.positions)] if position else None,
        )

    def conditions_of(self, task: Any) -> list[str]:
        """A task's `when` conditions. Only quoted text is masked, since the rest holds names and not values."""
        return [QUOTED.sub(lambda text: self.masker.clean(text[0]), str(each)) for each in task.when]

    def number_of(self, task: Any) -> int:
        if id_of(task) not in self.task_numbers:
            self.start_task(task)
        return self.task_numbers[id_of(task)]

    @never_raises
    def v2_runner_on_start(self, host: Any, task: Any) -> None:
        self.events.write('start', task=self.number_of(task), host=host.get_name(), redo=is_debugger_redoing() or None)

    @never_raises
    def v2_runner_retry(self, result: Any) -> None:
        self.events.write('retry', task=self.number_of(part_of(result, 'task')), host=name_of_host(result))

    @never_raises
    def v2_runner_on_ok(self, result: Any) -> None:
        self.write_result('result', result, 'changed' if result.is_changed() else 'ok')

    @never_raises
    def v2_runner_on_skipped(self, result: Any) -> None:
        self.write_result('result', result, 'skipped')

    @never_raises
    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        rescued = attempt(lambda: self.was_rescued(name_of_host(result)))
        self.write_result('result', result, 'failed', ignored=bool(ignore_errors), rescued=rescued)

    def was_rescued(self, host: str) -> bool:
        """Whether the host's latest failure was rescued. The only sign is that Ansible's `rescued` count has risen."""
        before, self.rescues[host] = self.rescues.get(host, 0), self.queue._stats.rescued.get(host, 0)
        return self.rescues[host] > before

    @never_raises
    def v2_runner_on_unreachable(self, result: Any) -> None:
        ignored = bool(part_of(result, 'task').ignore_unreachable)
        self.write_result('result', result, 'unreachable', ignored=ignored, rescued=False)

    @never_raises
    def v2_runner_item_on_ok(self, result: Any) -> None:
        self.write_result('item', result, 'changed' if result.is_changed() else 'ok')

    @never_raises
    def v2_runner_item_on_skipped(self, result: Any) -> None:
        self.write_result('item', result, 'skipped')

    @never_raises
    def v2_runner_item_on_failed(self, result: Any) -> None:
        self.write_result('item', result, 'unreachable' if result.is_unreachable() else 'failed')

    def write_result(self, event: str, result: Any, status: str, **marks: bool | None) -> None:
        task, host = part_of(result, 'task'), name_of_host(result)
        data: Any = attempt(lambda: part_of(result, 'result'))
        is_uncensored = data is not None and 'censored' not in data
        has_error = is_uncensored and status in ('failed', 'unreachable')
        try:
            self.learn_secrets(data, task)
        except Exception:
            self.masker.give_up()
        self.events.write(
            event,
            task=self.number_of(task),
            host=host,
            status=status,
            **marks,
            check=attempt(lambda: task.check_mode is True) or None,
            delegate=attempt(lambda: self.masker.as_name(task.delegate_to)) if is_uncensored else None,
            waiting=attempt(lambda: self.waiting_after(task, host, status)) if event == 'result' else None,
            error=attempt(lambda: self.masker.as_printed(tasks.error_of(result))) if has_error else None,
            **(attempt(lambda: self.results.facts_of(data, task, status, event == 'item')) or {}),
        )

    def learn_secrets(self, data: Any, task: Any) -> None:
        if 'censored' in data:
            self.masker.learn_output(uncensored_result())
        elif data.get('echo') is False and tasks.is_action(task, 'pause'):
            self.masker.learn(str(data.get('user_input', '')))

    def waiting_after(self, task: Any, host: str, status: str) -> list[str] | None:
        """The host's notified handlers, or None if this result cannot have changed them."""
        is_handler, notifies = tasks.is_handler(task), status == 'changed' and task.notify
        if is_handler:
            self.handlers.note_run(task)
        if notifies:
            self.handlers.note_change(task, host)
        return self.waiting_on([host]).get(host, []) if is_handler or notifies else None

    @never_raises
    def v2_playbook_on_stats(self, stats: Any) -> None:
        self.end_playbook()
        recap = {host: stats.summarize(host) for host in sorted(stats.processed)}
        self.events.write('recap', hosts=recap, retry=attempt(lambda: hosts.failed_hosts(self.queue)))


def name_of_host(result: Any) -> str:
    return str(part_of(result, 'host').get_name())


def id_of(task: Any) -> str:
    return str(getattr(task, '_uuid', None) or task.get_path())
