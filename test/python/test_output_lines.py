"""A command's output is stored once. test/unit/large-results.test.ts has the reader's side."""

import copy
import unittest

from playbill_recorder.console import Console
from playbill_recorder.masking import Masker
from playbill_recorder.results import Results


class Task:
    action, loop, diff = 'command', None, False


def stored(data, secret=None):
    masker = Masker(list)
    if secret:
        masker.learn(secret)
    console = Console(verbosity=0, shows_ok=True, shows_skipped=True, notes=set(), format_diff=str)
    return Results(console, masker, False).facts_of(data, Task(), 'ok', False)['result']


class OutputLinesTest(unittest.TestCase):
    def test_a_mark_takes_the_place_of_lines_that_repeat_their_text(self):
        data = {'stdout': 'a\r\nb', 'stdout_lines': ['a', 'b'], 'stderr': 'c\n', 'stderr_lines': ['c'], 'rc': 0}
        marked = {'stdout': 'a\r\nb', '_ansible_stdout_lines': True, 'stderr': 'c\n', '_ansible_stderr_lines': True}
        self.assertEqual(list(stored(data).items()), [*marked.items(), ('rc', 0)])

    def test_a_registered_result_is_marked_too_and_ansibles_own_copy_is_left_alone(self):
        data = {'build': {'results': [{'stdout': 'a\nb', 'stdout_lines': ['a', 'b']}]}}
        before = copy.deepcopy(data)
        self.assertEqual(stored(data), {'build': {'results': [{'stdout': 'a\nb', '_ansible_stdout_lines': True}]}})
        self.assertEqual(data, before)

    def test_lines_that_cannot_be_made_from_a_text_are_kept(self):
        for data in (
            {'stdout': 'a\nb', 'stdout_lines': ['a']},
            {'stdout': ['a\nb'], 'stdout_lines': [['a', 'b']]},
            {'stdout_lines': ['a']},
        ):
            self.assertEqual(stored(data), data)

    def test_a_secret_stays_masked(self):
        data = {'stdout': 'use hush-hush', 'stdout_lines': ['use hush-hush']}
        self.assertEqual(stored(data, 'hush-hush'), {'stdout': 'use [secret]', '_ansible_stdout_lines': True})
