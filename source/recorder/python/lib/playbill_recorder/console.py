"""What Ansible's default callback prints of a result. The rules are those of ansible/plugins/callback/default.py."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, Callable

from .tasks import INCLUDES, is_action

LABEL = '_ansible_item_label'
COLOUR = re.compile(r'\x1b\[[\d;]*m')

# From this verbosity on, a result is printed with its whole diff and its whole traceback.
VERY_VERBOSE = 3

HIDDEN_BY_DEBUG = {'skip_reason', 'ansible_loop'}


@dataclass
class Console:
    verbosity: int
    shows_ok: bool
    shows_skipped: bool
    # Which of the fields `warnings` and `deprecations` Ansible is configured to print.
    notes: set[str]
    format_diff: Callable[[Any], str]

    def shows(self, status: str) -> bool:
        return {'ok': self.shows_ok, 'skipped': self.shows_skipped}.get(status, True)

    def printed_fields(self, data: dict[str, Any], task: Any, status: str, is_item: bool) -> set[str]:
        """The fields whose whole values are printed. Each item in a loop's `results` needs a call of its own."""
        is_include = status == 'ok' and is_action(task, *INCLUDES)
        if not is_include and not self.shows(status):
            return set()
        fields = {'include'} if is_include else set(self.notes)
        if is_item:
            fields |= {LABEL} if is_behind_label(data) else {LABEL, loop_variable(data)}
        if is_include or not self.prints_body(data, task, status, is_item):
            return fields
        body = set(data) - {'warnings', 'deprecations'}
        if is_action(task, 'debug') and status != 'unreachable':
            body = {'msg'} if 'msg' in data else body - HIDDEN_BY_DEBUG
        return fields | (body if self.verbosity >= VERY_VERBOSE else body - {'diff', 'exception'})

    def prints_body(self, data: dict[str, Any], task: Any, status: str, is_item: bool) -> bool:
        if not is_item and is_loop(data, task) and status not in ('skipped', 'unreachable'):
            return False
        is_verbose = self.verbosity > 0 or data.get('_ansible_verbose_always') is True
        # Gathered facts have `_ansible_verbose_override`, and so are not printed at any verbosity.
        return status in ('failed', 'unreachable') or (is_verbose and not data.get('_ansible_verbose_override'))

    def printed_excerpts(self, data: dict[str, Any], task: Any, status: str) -> dict[str, Any]:
        """The fields of which only a part is printed: a diff's changed lines, and a traceback's last line."""
        excerpts: dict[str, Any] = {}
        if data.get('diff') and status == 'changed' and task.diff is True:
            excerpts['diff'] = {'prepared': COLOUR.sub('', self.format_diff(data['diff']))}
        if data.get('exception') and status == 'failed':
            excerpts['exception'] = str(data['exception']).strip().rpartition('\n')[2]
        return excerpts


def is_loop(data: dict[str, Any], task: Any) -> bool:
    """Whether this is the final result of a loop. `results` alone is no proof, since some modules return that field."""
    return task.loop is not None and isinstance(data.get('results'), list)


def loop_variable(item: dict[str, Any]) -> str:
    return str(item.get('ansible_loop_var', 'item'))


def is_behind_label(item: dict[str, Any]) -> bool:
    """Whether `loop_control.label` makes Ansible print a label in place of the item's value."""
    return LABEL in item and item[LABEL] != item.get(loop_variable(item))
