"""The plugin from its callbacks to its file, with stand-ins for Ansible's objects. test/services runs real Ansible."""

import json
import os
import sys
import tempfile
import unittest
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

ansible = mock.MagicMock()
for name in ('', '.inventory', '.parsing', '.plugins', '.release', '.utils', '.utils.display', '.plugins.callback'):
    sys.modules[f'ansible{name}'] = ansible
ansible.__version__ = '2.20.0'
ansible.CallbackBase = type('CallbackBase', (), {'__init__': lambda *_, **__: None, '_get_diff': lambda *_: '+new'})

from playbill_recorder import callback, process  # noqa: E402


class PlaybookExecutor:
    """The plugin finds this and the next object in the frames of its callers, by the names of their classes."""

    passwords = {'become_pass': 'typed-word'}
    _loader = SimpleNamespace(_vault=SimpleNamespace(secrets=[]))

    def start(self, settings, extra_vars):
        self._variable_manager = SimpleNamespace(extra_vars=extra_vars)
        process.started.clear()
        process.start(json.dumps(settings))


class TaskQueueManager:
    def __init__(self, options):
        self._callback_plugins = [SimpleNamespace(_load_name='default', _plugin_options=options)]
        self.recorder = callback.Recorder()
        self.recorder.v2_playbook_on_start(SimpleNamespace(get_plays=list))

    def send_callback(self, method, *args):
        (raw,) = args
        data = {'censored': 'hidden', 'warnings': ['hush']} if raw._task.no_log else raw._result
        result = SimpleNamespace(**{**vars(raw), '_result': data}, is_changed=lambda: data.get('changed'))
        result.exception = SimpleNamespace(event=SimpleNamespace(msg=data.get('msg'), chain=None))
        getattr(self.recorder, method)(result)


class RecorderTest(unittest.TestCase):
    def start(self, only_printed=False, verbosity=0, extra='licence=hush', **options):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.file = Path(folder.name, 'events-1.jsonl')
        self.key = getattr(self, 'key', str(Path(folder.name, 'key')))
        ansible.Display.return_value.verbosity = verbosity
        ansible.context.CLIARGS = {'args': ['site.yml'], 'extra_vars': [extra, '@a.yml'], 'inventory': ['/hosts']}
        settings = {'folder': folder.name, 'keepsOnlyPrinted': only_printed, 'environment': [], 'keyFile': self.key}
        variables = {'ANSIBLE_FORKS': '9', 'ANSIBLE_BECOME_PASS': 'hush'}
        words = ['ansible-playbook', f'-ve{extra}', '-e', '@a.yml', 'site.yml']
        with mock.patch.multiple(sys, argv=words, exit=sys.exit), mock.patch.dict(os.environ, variables, clear=True):
            PlaybookExecutor().start(settings, {'extra': extra})
        self.addCleanup(process.started[0].events.file.close)
        self.addCleanup(setattr, process.started[0].events, 'is_broken', True)
        self.queue = TaskQueueManager(options)
        return self.last_event('process')

    def last_event(self, kind):
        events = [json.loads(line) for line in self.file.read_text().splitlines()]
        self.assertNotIn('gap', [event['event'] for event in events])
        return [event for event in events if event['event'] == kind][-1]

    def send(self, data, action='command', on='ok', **keywords):
        """Returns what is stored of the result, and what is said to be left out."""
        usual = {'_uuid': action, 'loop': None, 'diff': False, 'no_log': False, 'notify': None, 'when': []}
        task = SimpleNamespace(action=action, get_name=lambda: 'Use typed-word', **{**usual, **keywords})
        raw = SimpleNamespace(_result=data, _task=task, _host=SimpleNamespace(get_name=lambda: 'web1'))
        is_item = on.startswith('item')
        self.queue.send_callback(f'v2_runner_item_on_{on[5:]}' if is_item else f'v2_runner_on_{on}', raw)
        event = self.last_event('item' if is_item else 'result')
        return event['result'], event.get('left_out')

    def test_an_unprinted_result_is_masked_and_a_printed_one_is_not(self):
        self.start()
        data = {'msg': 'a typed-word', 'invocation': {'module_args': {}}}
        self.assertEqual(self.send(data, when=["typed-word == 'typed-word'"]), ({'msg': 'a [secret]'}, None))
        self.assertEqual(self.send(data, on='failed'), ({'msg': 'a typed-word'}, None))
        self.assertEqual(self.last_event('result')['error'], 'a typed-word')
        self.assertEqual(self.last_event('task')['name'], 'Use typed-word')
        self.assertEqual(self.last_event('task')['when'], ["typed-word == '[secret]'"])

    def test_the_output_of_a_no_log_task_is_masked_later(self):
        self.start()
        self.assertEqual(self.send({'stdout': 't0ken'}, no_log=True), ({'censored': 'hidden'}, None))
        self.assertEqual(self.send({'cmd': ['use', 't0ken']})[0], {'cmd': ['use', '[secret]']})

    def test_what_a_worker_decrypts_is_masked(self):
        ansible.vault.VaultLib.decrypt_and_get_vault_id = lambda *_: (b'from-vault', 'default')
        self.start()
        worker = os.fork()
        if worker == 0:
            ansible.vault.VaultLib.decrypt_and_get_vault_id('ciphertext')
            os._exit(0)
        os.waitpid(worker, 0)
        self.assertEqual(self.send({'stdout': 'is from-vault'})[0], {'stdout': 'is [secret]'})

    def test_errors_and_messages_are_masked_as_newer_versions_of_ansible_mask_them(self):
        secrets = SimpleNamespace(mask_secrets=lambda text: text.replace('hush', '$REDACTED$'))
        with mock.patch.dict(sys.modules, {'ansible.module_utils.secrets': secrets}):
            self.start(only_printed=True)
        ansible.Display.display(None, '[WARNING]: saw hush')
        self.send({'msg': 'bad hush'}, on='failed')
        self.assertEqual(self.last_event('message')['text'], '[WARNING]: saw $REDACTED$')
        self.assertEqual(self.last_event('result')['error'], 'bad $REDACTED$')

    def test_the_answer_to_a_hidden_pause_is_masked(self):
        self.start()
        self.assertEqual(self.send({'echo': False, 'user_input': 'c0de'}, 'pause')[0]['user_input'], '[secret]')

    def test_fields_that_only_carry_variables_are_left_out_unless_printed(self):
        item = {'item': {'word': 'hush'}, 'ansible_loop': ['hush'], '_ansible_item_label': 'ada'}
        cases = [
            ({'ansible_facts': {'a': 1}}, 'include_vars', 'ok', ['ansible_facts']),
            ({'ansible_facts': {'a': 1}}, 'ansible.builtin.set_fact', 'ok', ['ansible_facts']),
            ({'add_host': {'host_vars': {}}}, 'add_host', 'ok', ['add_host']),
            ({'content': 'aHVzaA=='}, 'slurp', 'ok', ['content']),
            (item, 'command', 'item_ok', ['ansible_loop', 'item']),
        ]
        for data, action, on, names in cases:
            self.start()
            self.assertEqual(self.send(data, action, on), ({key: data[key] for key in data if key not in names}, names))
            self.start(verbosity=1)
            self.assertEqual(self.send(data, action, on), (data, None))

    def test_set_fact_is_kept_in_a_run_with_no_secret(self):
        with mock.patch.object(PlaybookExecutor, 'passwords', {}):
            self.start()
        self.assertEqual(self.send({'ansible_facts': {'a': 1}}, 'set_fact'), ({'ansible_facts': {'a': 1}}, None))
        self.send({}, no_log=True)
        self.assertEqual(self.send({'ansible_facts': {'a': 1}}, 'set_fact'), ({}, ['ansible_facts']))

    def test_the_environment_is_left_out_of_facts_at_any_verbosity(self):
        self.start(verbosity=3)
        facts = {'ansible_facts': {'ansible_env': {'KEY': 'hush'}, 'os': 'x'}, '_ansible_verbose_override': True}
        self.assertEqual(self.send(facts, 'setup'), ({'ansible_facts': {'os': 'x'}}, ['ansible_env']))

    def test_only_what_is_printed_is_kept_where_the_recording_may_leave(self):
        self.start(only_printed=True)
        self.assertEqual(self.send({'changed': True, 'stdout': 'x'}), ({'changed': True}, 'unprinted'))
        shown = {'msg': 'x', 'item': 'hush', '_ansible_verbose_always': True, '_ansible_item_label': 'ada'}
        self.assertEqual(self.send(shown, 'debug', 'item_ok')[0], {'msg': 'x', '_ansible_item_label': 'ada'})
        self.assertEqual(self.send({'rc': 1, 'exception': 'a\nlast'}, on='failed')[0], {'rc': 1, 'exception': 'last'})
        change = {'changed': True, 'diff': {'before': 'hush', 'after': 'new'}}
        self.assertEqual(self.send(change, diff=True)[0], {'changed': True, 'diff': {'prepared': '+new'}})
        self.assertEqual(self.send(change)[0], {'changed': True})
        closing = {'results': [{'stdout': 'hush', 'item': 1}, {'failed': True, 'rc': 1}]}
        self.assertEqual(
            self.send(closing, on='failed', loop=[])[0]['results'], [{'item': 1}, {'failed': True, 'rc': 1}]
        )

    def test_a_hidden_ok_result_counts_as_unprinted(self):
        self.start(only_printed=True, verbosity=1, display_ok_hosts=False)
        self.assertEqual(self.send({'msg': 'hush'}, 'debug'), ({}, 'unprinted'))

    def test_without_a_watch_on_decryption_only_what_is_printed_is_kept(self):
        with mock.patch.object(process, 'Decrypted', side_effect=OSError):
            self.start()
        self.assertEqual(self.send({'stdout': 'x'}), ({}, 'unchecked'))
        self.assertEqual(self.send({'stdout': 'x'}, on='failed'), ({'stdout': 'x'}, None))

    def test_the_command_keeps_its_values_only_in_the_own_store(self):
        own, leaving = self.start(extra='word=typed-word'), self.start(only_printed=True)
        self.assertEqual([own['command'][1], own['environment']], ['-veword=[secret]', {'ANSIBLE_FORKS': '9'}])
        self.assertEqual([leaving['command'][1:4], leaving['environment']], [['-ve[hidden]', '-e', '@a.yml'], {}])

    def test_the_digest_tells_variables_apart_and_depends_on_the_key(self):
        first, same, other = (self.start(extra=extra)['variables_digest'] for extra in ('a=1', 'a=1', 'a=2'))
        del self.key
        self.assertEqual(first, same)
        self.assertEqual(len({first, other, self.start(extra='a=1')['variables_digest']}), 3)
