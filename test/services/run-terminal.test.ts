import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { PLAYBILL } from '../../scripts/pty.ts';
import { inTerminal, until } from '../support/shell.ts';
import {
  answer,
  exploring,
  gate,
  isExploring,
  open,
  playOf,
  projectWith,
  say,
  start,
  startInShell,
  touch,
  yamlOf,
} from './run-support.ts';

const pause = { name: 'Confirm', pause: { prompt: 'Type a word' }, register: 'word' };

for (const mode of ['', '--plain']) {
  test(`each kind of prompt waits and is answered, ${mode ? 'with --plain' : 'in the explorer'}`, async (t) => {
    const keep = {
      copy: {
        dest: '{{ playbook_dir }}/answers',
        content:
          '{{ ansible_play_name }} {{ colour }} {{ word.user_input }} {{ hidden }} {{ code.user_input }} {{ locked }}',
      },
    };
    const project = projectWith({
      password: 'open-vault\n',
      'locked.yml': 'locked: from-vault\n',
      'site.yml': yamlOf(
        playOf(
          [
            gate('first'),
            pause,
            gate('second'),
            { pause: { prompt: 'Type a code', echo: false }, register: 'code' },
            { set_fact: { colour: '{{ colour }}' } },
          ],
          { vars_prompt: [{ name: 'colour', prompt: 'Which colour', private: false }] },
        ),
        playOf([keep, { set_fact: { again: '{{ hidden }} {{ code.user_input }}' } }], {
          name: 'Second',
          vars_prompt: [{ name: 'hidden', prompt: 'Which secret' }],
          vars_files: ['locked.yml'],
        }),
      ),
    });
    project.exec('ansible-vault', 'encrypt', '--vault-password-file', 'password', 'locked.yml');
    const pty = await start(t, project, `${mode} ansible-playbook -K --ask-vault-pass site.yml`);
    await answer(pty, 'BECOME password', 'become-word');
    await answer(pty, 'Vault password', 'open-vault');
    await answer(pty, 'Which colour', 'green');
    if (!mode) {
      await exploring(pty, /play 1\/2 · task 1\/5\n Following Wait for first.*waiting for web1\n/);
    }
    open(project, 'first');
    await pty.waitFor('Type a word');
    await delay(1500);
    assert.equal(project.has('second.reached'), false);
    await answer(pty, 'Type a word', 'onward');
    if (!mode) await exploring(pty, /Following Wait for second/);
    open(project, 'second');
    await answer(pty, 'Type a code', 'code-word');
    await answer(pty, 'Which secret', 'sesame');
    if (!mode) {
      await exploring(pty, /OK on 1 host[^]*q quit/);
      pty.send('q');
    }
    await pty.waitFor(/OK on 1 host[^]*playbill: recorded[^]*ended with 0/);
    assert.equal(readFileSync(project.pathOf('answers'), 'utf8'), 'Second green onward sesame code-word from-vault');
    assert.doesNotMatch(
      pty.output + project.stored('console.log') + project.stored('events-1.jsonl'),
      /become-word|open-vault|code-word|sesame|from-vault/,
    );
    assert.match(pty.stty('-a'), /\sisig icanon .* echo /s);
  });
}

const ASKING_SSH = `#!/bin/bash
printf 'Are you sure you want to continue connecting (yes/no/[fingerprint])? ' >/dev/tty; echo 'ok: [web2]' >/dev/tty
read -r sure </dev/tty; read -rsp 'Enter passphrase for key: ' phrase </dev/tty 2>/dev/tty; echo >/dev/tty
echo "$sure $phrase" > answers; exit 255
`;

const skip = process.env.TEST_ANSIBLE_BIN && 'from 2.19 the workers that start ssh have no terminal';
test("ssh's questions are answered, also when another host's result follows at once", { skip }, async (t) => {
  const connect = { raw: 'true', vars: { ansible_connection: 'ssh', ansible_ssh_executable: './ssh' } };
  const project = projectWith({ ssh: ASKING_SSH, 'site.yml': yamlOf(playOf([gate('go'), connect])) });
  const pty = await start(t, project, 'ansible-playbook site.yml');
  await exploring(pty, /Following Wait for go/);
  open(project, 'go');
  await pty.waitFor('Are you sure');
  await delay(1000);
  await answer(pty, 'Are you sure', 'yes');
  await answer(pty, 'Enter passphrase', 'sesame');
  await exploring(pty, /UNREACH/);
  assert.equal(readFileSync(project.pathOf('answers'), 'utf8'), 'yes sesame\n');
  assert.doesNotMatch(pty.output, /sesame/);
});

test("two new hosts' questions are both answered, also in a free play", { skip }, async (t) => {
  const ssh = `#!/bin/bash
printf 'Are you sure you want to continue connecting (yes/no/[fingerprint])? ' >/dev/tty; touch "asked.$$"
head -1 </dev/tty >> answers; exit 255
`;
  const connect = {
    raw: 'true',
    ignore_unreachable: true,
    vars: { ansible_connection: 'ssh', ansible_ssh_executable: './ssh' },
  };
  for (const strategy of ['linear', 'free']) {
    const project = projectWith({
      ssh,
      'site.yml': yamlOf(playOf([gate('go'), connect, say('Next')], { hosts: 'web1,web2', strategy })),
    });
    const pty = await start(t, project, 'ansible-playbook site.yml');
    await exploring(pty, /Following Wait for go/);
    open(project, 'go');
    await pty.waitFor(() => pty.output.split('Are you sure').length > 2);
    await answer(pty, 'Are you sure', 'yes');
    await pty.waitFor('UNREACHABLE');
    await delay(1500);
    assert.equal(isExploring(pty), false);
    pty.send('yes\r');
    await exploring(pty, /OK on 2 hosts/);
    assert.equal(readFileSync(project.pathOf('answers'), 'utf8'), 'yes\nyes\n');
  }
});

test('after a crash of the explorer, the output passes through and prompts still work', async (t) => {
  const project = projectWith({
    'bug.cjs': "setInterval(() => require('fs').existsSync('crash') && (require('fs').rmSync('crash'), null.bug), 50);",
    'site.yml': yamlOf(playOf([gate('go'), pause, { fail: {} }])),
  });
  const pty = await start(t, project, 'ansible-playbook site.yml', {
    env: { ...project.env, NODE_OPTIONS: '-r ./bug.cjs' },
  });
  await exploring(pty, /Following Wait for go/);
  open(project, 'crash');
  await pty.waitFor('internal error');
  open(project, 'go');
  await answer(pty, 'Type a word', 'on');
  await pty.waitFor(/playbill: recorded[^]*ended with 2/);
});

test('Ctrl-] looks at the explorer during a prompt, whose keys do not answer it, and P goes back', async (t) => {
  const project = projectWith({
    'site.yml': yamlOf(playOf([gate('go'), { pause: { seconds: 2 } }, pause, touch('done')])),
  });
  const pty = await start(t, project, 'ansible-playbook site.yml');
  await exploring(pty, /Following Wait for go/);
  open(project, 'go');
  await pty.waitFor('Type a word');
  assert.equal(pty.output.split('the command has the terminal').length, 2);
  pty.send('\x1d');
  await exploring(pty, /Press P to answer: Type a word/);
  pty.send('\r');
  await delay(1500);
  assert.deepEqual([isExploring(pty), project.has('done')], [true, false]);
  pty.send('P');
  await answer(pty, 'Type a word', 'on');
  await exploring(pty, /OK on 1 host/);
});

test('Ctrl-c asks first, and then interrupts the command', async (t) => {
  const project = projectWith({ 'site.yml': yamlOf(playOf([gate('go'), touch('done')], { hosts: 'web', serial: 2 })) });
  t.after(() => open(project, 'go'));
  const pty = await start(t, project, 'ansible-playbook site.yml');
  await exploring(pty, /batch 1 · task 1\/2\n.*waiting for web1, web2/);
  pty.send('\x03');
  await pty.waitFor('Interrupt the command?');
  pty.send('n');
  await exploring(pty, /RUNNING[^]*Ctrl-c interrupt/);
  pty.send('\x03');
  await pty.waitFor('Interrupt the command?');
  pty.send('y');
  await exploring(pty, /FAILED[^]*had not answered in Wait for go[^]*2 stopped, 1 not reached/);
  pty.send('q');
  await pty.waitFor(/ended with (?:99|130)/);
  assert.equal(project.has('done'), false);
});

test('after q the output passes through, and the next run knows the time left', async (t) => {
  const project = projectWith({
    'site.yml': yamlOf(
      playOf([gate('go'), { command: 'sleep 2' }, { fail: {}, when: "query('fileglob', 'bad') | length > 0" }]),
    ),
  });
  const first = await start(t, project, 'ansible-playbook site.yml');
  await exploring(first, /task 1\/3\n/);
  first.send('q');
  await first.waitFor(() => !isExploring(first));
  open(project, 'go');
  await first.waitFor(/PLAY RECAP[^]*ended with 0/);

  project.exec('rm', 'go');
  open(project, 'bad');
  const second = await start(t, project, 'ansible-playbook site.yml');
  await exploring(second, /task 1\/3 +about \d+s left/);
  open(project, 'go');
  await exploring(second, /FAILED on 1 of 1 host[^]*q quit/);
  second.send('q');
  await second.waitFor('ended with 2');

  const bare = await inTerminal(t, PLAYBILL, { cwd: project.folder, env: project.env });
  await exploring(bare, /run 2\/2.*FAILED/);
  bare.send('yr');
  await bare.waitFor(/cd \S+ && ANSIBLE_[^]*run\s+--resume\s+ansible-playbook\s+site.yml/);
});

test('an include leaves the count of tasks out, and a rescue shows at once', async (t) => {
  const project = projectWith({
    'more.yml': yamlOf(say('More')),
    'site.yml': yamlOf(
      playOf([
        { block: [{ name: 'Try', fail: {} }], rescue: [say('Mend')] },
        gate('go'),
        { include_tasks: 'more.yml' },
      ]),
      playOf([]),
    ),
  });
  const pty = await start(t, project, 'ansible-playbook site.yml');
  await exploring(pty, /RUNNING .* play 1\/2 +1 rescued\n Following Wait for go/);
  open(project, 'go');
  await exploring(pty, /OK on 1 host/);
});

for (const mode of ['', '--plain']) {
  test(`after SIGKILL ${mode} in mid-run, the shell is usable, a pause still waits, and the run ends`, async (t) => {
    const project = projectWith({ 'site.yml': yamlOf(playOf([gate('go'), pause, touch('done')])) });
    const { pty, kill } = await startInShell(t, project, `${mode} ansible-playbook site.yml`);
    await pty.waitFor(mode ? 'TASK [Wait for go]' : 'Following Wait for go');
    kill('SIGKILL');
    await pty.waitFor(() => !isExploring(pty) && pty.output.includes('Killed'));
    open(project, 'go');
    await pty.waitFor(/Type a word[^]*To answer it/);
    await delay(1000);
    assert.equal(project.has('done'), false);
    pty.send(`echo on > ${join(project.latest(), 'answer')}\r`);
    await pty.waitFor('PLAY RECAP');
    await until(
      () => !existsSync(join(project.latest(), 'console.log')) && !existsSync(join(project.latest(), 'events-1.jsonl')),
    );
    assert.deepEqual(
      project.report().runs.map((run) => [run.status, run.exit_status]),
      [['ok', 0]],
    );
    assert.ok(project.has('done'));
  });
}

test('a lost terminal does not stop the command, and a later prompt can still be answered', async (t) => {
  const project = projectWith({ 'site.yml': yamlOf(playOf([gate('go'), pause, touch('done')])) });
  const { pty } = await startInShell(t, project, 'ansible-playbook site.yml');
  await pty.waitFor('Following Wait for go');
  await pty.close();
  await delay(500);
  open(project, 'go');
  await until(() => existsSync(join(project.latest(), 'answer')));
  await delay(500);
  writeFileSync(join(project.latest(), 'answer'), 'on\n');
  await until(() => existsSync(join(project.latest(), 'list.json')));
  assert.equal(project.report().runs[0].status, 'ok');
});

test('with --plain, Ctrl-z and fg work, and the output keeps its colour', async (t) => {
  const project = projectWith({ 'site.yml': yamlOf(playOf([gate('go'), pause])) });
  const { pty } = await startInShell(t, project, '--plain ansible-playbook site.yml');
  // Ansible forks just after the banner, and Linux can leave a child stopped if Ctrl-z and fg both fall within the fork.
  await until(() => project.has('go.reached'));
  pty.send('\x1a');
  await pty.waitFor(/Stopped[^]*ready \d+> /);
  open(project, 'go');
  pty.send('fg\r');
  await answer(pty, 'Type a word', 'on');
  await pty.waitFor('playbill: recorded');
  assert.ok(pty.output.includes('\x1b[0;32mok: [web1]'));
});

test('when the text can no longer be saved, the explorer gives way and no line is lost', async (t) => {
  const flood = { name: 'Flood', debug: { msg: "{{ 'x' * 100000 }} end-{{ item }}" }, loop: [1, 2, 3, 4, 5, 6, 7, 8] };
  const project = projectWith({
    'site.yml': yamlOf(playOf([{ ...gate('go'), shell: undefined, raw: gate('go').shell }, flood])),
  });
  const pty = await inTerminal(
    t,
    `ulimit -f 1000; ${PLAYBILL} run ansible-playbook site.yml; echo "ended with $?"; read never`,
    { cwd: project.folder, env: project.env },
  );
  await exploring(pty, /Following Wait for go/);
  open(project, 'go');
  await pty.waitFor(/cut short[^]*ended with 0/);
  assert.match(pty.output, /end-6[^]*end-7[^]*end-8[^]*PLAY RECAP/);
});
