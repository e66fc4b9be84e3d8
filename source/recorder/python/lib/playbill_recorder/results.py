"""Decides what a recording keeps of a result.

What the console printed is kept as it is, since the recording has that text anyway. The rest is left out where the
recording may leave the machine. Otherwise it is kept with known secrets masked, apart from the fields that only carry
variables: a secret can be encoded in too many ways for a search to find it there.
"""

from __future__ import annotations

import functools
from typing import Any

from .console import LABEL, Console, is_behind_label, is_loop, loop_variable
from .masking import Masker
from .tasks import is_action

# Fields that give a result's status, and hold none of the user's values.
STATUS_FIELDS = ('changed', 'failed', 'skipped', 'unreachable', 'attempts', 'ansible_loop_var', 'censored')

# The arguments of a module, and those of an include, are never kept.
ARGUMENTS = ('invocation', 'include_args')

# Fields that only repeat another field's text, split into lines.
LINES = {'stdout_lines': 'stdout', 'stderr_lines': 'stderr'}
CONTAINERS = (dict, list)


class Results:
    def __init__(self, console: Console, masker: Masker, keeps_only_printed: bool) -> None:
        self.console, self.masker, self.keeps_only_printed = console, masker, keeps_only_printed

    def facts_of(self, data: dict[str, Any], task: Any, status: str, is_item: bool) -> dict[str, Any]:
        """An event's `result` and `left_out`. The latter gives the reason why fields are missing, or their names."""
        reason = 'unprinted' if self.keeps_only_printed else None if self.masker.knows_every_secret() else 'unchecked'
        left_out: set[str] = set()
        body = self.body_of(data, task, status, is_item, reason is None, left_out)
        return {'result': without_lines(body), 'left_out': (reason or sorted(left_out)) if left_out else None}

    def body_of(
        self, data: dict[str, Any], task: Any, status: str, is_item: bool, keeps_unprinted: bool, left_out: set[str]
    ) -> dict[str, Any]:
        """The fields of a result that are kept. The names of the others are added to `left_out`."""
        if 'censored' in data:
            return statuses_of(data)
        fields = {key: value for key, value in data.items() if is_field(key)}
        if fields.get('exception') == '(traceback unavailable)':
            del fields['exception']
        printed = self.console.printed_fields(data, task, status, is_item)
        shown = {key: fields[key] for key in fields if key in printed or key in STATUS_FIELDS}
        body: dict[str, Any] = self.masker.as_printed(shown)
        if not is_item and is_loop(data, task):
            body['results'] = [
                self.body_of(item, task, status_of(item), True, keeps_unprinted, left_out)
                for item in data['results']
                if isinstance(item, dict)
            ]
        elif len(shown) == len(fields):
            # Most loop items end here, and there can be thousands of them.
            return body
        unprinted = {key: value for key, value in fields.items() if key not in body}
        kept = self.masker.clean(self.without_variables(unprinted, data, task, left_out)) if keeps_unprinted else {}
        for key, excerpt in self.console.printed_excerpts(fields, task, status).items():
            if key in unprinted and kept.get(key) != unprinted[key]:
                kept[key] = self.masker.as_printed(excerpt)
        if not keeps_unprinted:
            left_out.update(key for key in unprinted if key not in kept)
        body.update(kept)
        return {key: body[key] for key in fields if key in body}

    def without_variables(
        self, unprinted: dict[str, Any], data: dict[str, Any], task: Any, left_out: set[str]
    ) -> dict[str, Any]:
        names = ['add_host', 'ansible_env']
        if is_behind_label(data):
            names += [loop_variable(data), 'ansible_loop']
        if is_action(task, 'slurp') or data.get('encoding') == 'base64':
            names.append('content')
        is_derived = self.masker.has_met_secret and is_action(task, 'set_fact', 'set_stats')
        if is_derived or is_action(task, 'include_vars'):
            names += ['ansible_facts', 'ansible_stats']
        # A debug task is unprinted only where `display_ok_hosts` is off.
        if self.masker.has_met_secret and is_action(task, 'debug'):
            names += [name for name in unprinted if name != LABEL]
        left_out.update(name for name in names if name in unprinted)
        kept = {key: value for key, value in unprinted.items() if key not in names}
        facts = kept.get('ansible_facts')
        if isinstance(facts, dict) and 'ansible_env' in facts:
            left_out.add('ansible_env')
            kept['ansible_facts'] = {name: value for name, value in facts.items() if name != 'ansible_env'}
        return kept


def without_lines(value: dict[Any, Any] | list[Any]) -> Any:
    """A copy in which `stdout_lines` and `stderr_lines` are replaced by markers, where a reader can rebuild them.

    A marker is named like Ansible's internal fields, so that a reader that does not know it ignores it.
    """
    if isinstance(value, list):
        return [without_lines(each) if isinstance(each, CONTAINERS) else each for each in value]
    copy = {}
    for key, each in value.items():
        if not isinstance(each, CONTAINERS):
            copy[key] = each
        elif key in LINES and are_lines_of(each, value.get(LINES[key])):
            copy[f'_ansible_{key}'] = True
        else:
            copy[key] = without_lines(each)
    return copy


def are_lines_of(lines: Any, text: Any) -> bool:
    # Call `str.splitlines` directly, because Ansible's subclasses of str would wrap each line in their own type.
    return bool(lines) and isinstance(text, str) and lines == str.splitlines(text)


@functools.lru_cache(maxsize=1000)
def is_field(key: Any) -> bool:
    is_internal = str(key).startswith('_ansible_') and key != LABEL
    return not is_internal and key not in ARGUMENTS


def statuses_of(data: dict[str, Any]) -> dict[str, Any]:
    """Only the status fields of a no_log result. Ansible's censoring leaves warnings, tracebacks and some items."""
    body = {key: value for key, value in data.items() if key in STATUS_FIELDS}
    if isinstance(data.get('results'), list):
        body['results'] = [statuses_of(item) for item in data['results'] if isinstance(item, dict)]
    return body


def status_of(item: dict[str, Any]) -> str:
    return next((status for status in ('unreachable', 'failed', 'skipped', 'changed') if item.get(status)), 'ok')
