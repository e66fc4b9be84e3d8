import unittest
from unittest import mock

from prompts import Prompts

SSH = b'Are you sure you want to continue connecting (yes/no/[fingerprint])? '


class PromptsTest(unittest.TestCase):
    def setUp(self):
        self.now = 100.0
        patcher = mock.patch('time.monotonic', lambda: self.now)
        patcher.start()
        self.addCleanup(patcher.stop)
        self.prompts = Prompts()

    def question_after(self, output=b'', keys=b'', has_usual_mode=True):
        self.prompts.see_keys(keys)
        self.prompts.see_output(output)
        self.now += 1
        return self.prompts.question(has_usual_mode)

    def test_an_open_line_is_a_question_and_the_task_is_unsettled_until_the_next_banner(self):
        self.assertIsNone(self.question_after(b'ok: [web1]\n'))
        self.assertEqual(self.question_after(b'\x1b[0mWhich colour: '), 'Which colour:')
        self.assertEqual((self.question_after(keys=b'red\r'), self.prompts.is_unsettled), (None, True))
        self.assertEqual((self.question_after(b'TASK [Next] ***\n'), self.prompts.is_unsettled), (None, False))

    def test_a_pause_asks_unless_it_is_timed(self):
        self.assertEqual(self.question_after(b'[pause]\r\nRoll out:\r\n', has_usual_mode=False), 'Roll out:')
        timed = b"(ctrl+C then 'C' = continue early, ctrl+C then 'A' = abort)\r\n"
        self.assertIsNone(self.question_after(timed, has_usual_mode=False))

    def test_each_question_of_ssh_stands_until_it_has_its_own_answer(self):
        self.assertEqual(self.question_after(SSH + SSH + b'ok: [web3]\n'), SSH.decode().strip())
        self.assertIsNotNone(self.question_after(b'ok: [web1]\nTASK [Next] ***\n', keys=b'yes\r'))
        self.assertIsNone(self.question_after(keys=b'yes\r'))

    def test_an_error_that_quotes_that_question_asks_nothing(self):
        self.assertIsNone(self.question_after(b'fatal: [a]: {"msg": "new host\\n' + SSH + b'"}\n'))
