import base64
import datetime
import importlib.util
import sys
import types
import unittest
from unittest import mock

from playbill_recorder.masking import MOST_SECRETS, Masker


def knowing(*texts):
    new = [text.encode() for text in texts]
    return Masker(lambda: [new.pop() for _ in list(new)])


class MaskerTest(unittest.TestCase):
    def test_a_secret_is_masked_in_its_usual_encodings(self):
        forms = ['say "a b"/c', r'say \"a b\"/c', 'say%20%22a%20b%22%2Fc', base64.b64encode(b'say "a b"/c').decode()]
        self.assertEqual(knowing(forms[0]).clean({'out': [f'<{form}>' for form in forms]}), {'out': ['<[secret]>'] * 4})

    def test_a_short_secret_is_masked_as_a_word_and_a_switch_not_at_all(self):
        self.assertEqual(knowing('x7', 'no').clean('x7 x77, no such file'), '[secret] x77, no such file')

    def test_a_number_is_masked_unless_it_is_small(self):
        self.assertEqual(knowing('4821', '2').clean({'pin': 4821, 'rc': 2}), {'pin': '[secret]', 'rc': 2})

    def test_the_lines_and_the_settings_of_a_file_are_secrets(self):
        masker = knowing('first-line\nsecond-line\n', 'TOKEN=hush\n')
        self.assertEqual(masker.clean(['second-line', 'hush']), ['[secret]', '[secret]'])

    @unittest.skipUnless(importlib.util.find_spec('yaml'), 'needs PyYAML')
    def test_the_values_of_a_yaml_file_are_secrets_and_its_keys_are_not(self):
        self.assertEqual(knowing('login: {word: [hush]}\n').clean('login word hush'), 'login word [secret]')

    def test_a_key_loses_a_token_and_keeps_a_plain_word(self):
        cleaned = knowing('postgres', 't0ken').clean({'facts': {'postgresql': 1, 'url/t0ken': 2}})
        self.assertEqual(cleaned, {'facts': {'postgresql': 1, 'url/[secret]': 2}})

    def test_names_and_printed_text_are_not_masked(self):
        masker = knowing('postgres')
        self.assertEqual(masker.clean('postgresql'), '[secret]ql')
        self.assertEqual([masker.as_name('postgresql'), masker.as_printed('postgresql')], ['postgresql'] * 2)

    def test_with_another_stdout_callback_only_what_it_printed_is_spared(self):
        masker = knowing('shown', 'withheld')
        masker.printed = set()
        self.assertEqual(masker.as_printed('shown withheld'), '[secret] [secret]')
        masker.see_printed('ok: shown')
        self.assertEqual(masker.as_printed('shown withheld'), 'shown [secret]')

    def test_the_output_of_a_no_log_task_is_secret_and_its_description_is_not(self):
        masker = knowing()
        content = base64.b64encode(b'from-file').decode()
        masker.learn_output({'stdout': 't0ken', 'dest': '/etc/app.conf', 'rc': 0, 'lease': {'id': 'lease-4711'}})
        masker.learn_output({'results': [{'content': content, 'encoding': 'base64'}, {'json': {'name': 'hush'}}]})
        text = 't0ken lease-4711 from-file hush /etc/app.conf base64'
        self.assertEqual(masker.clean(text), '[secret] [secret] [secret] [secret] /etc/app.conf base64')

    def test_it_says_when_it_no_longer_knows_every_secret(self):
        self.assertFalse(Masker(mock.Mock(side_effect=MemoryError)).knows_every_secret())
        masker = knowing()
        self.assertTrue(masker.knows_every_secret())
        masker.learn_output({'stdout': '\n'.join(f'line number {number}' for number in range(MOST_SECRETS))})
        self.assertFalse(masker.knows_every_secret())

    def test_what_ansible_masks_as_it_prints_is_masked_in_every_text(self):
        secrets = types.SimpleNamespace(mask_secrets=lambda text: text.replace('hush', '$REDACTED$'))
        with mock.patch.dict(sys.modules, {'ansible.module_utils.secrets': secrets}):
            masker = knowing()
        for prepare in (masker.as_name, masker.as_printed, masker.clean):
            self.assertEqual(prepare({'a': ['bad hush']}), {'a': ['bad $REDACTED$']})

    def test_any_value_becomes_json_and_loses_a_registered_result_s_arguments(self):
        value = {datetime.date(2026, 3, 1): {b'x'}, 'nan': float('nan'), 'invocation': {'module_args': {'a': 1}}}
        self.assertEqual(knowing().clean(value), {'2026-03-01': ['x'], 'nan': 'NaN'})
