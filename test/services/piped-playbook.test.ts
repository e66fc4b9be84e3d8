import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { PLAYBILL, Pty } from '../../scripts/pty.ts';
import { env, project } from './support.ts';

const isExploring = (pty) => pty.terminal.buffer.active.type === 'alternate';

/** Ansible discards what is typed before it has set the terminal up, and gives no sign of when that is. */
async function answer(pty, prompt, text) {
  await pty.waitFor(() => !isExploring(pty) && pty.screen.includes(prompt));
  await delay(1000);
  pty.send(`${text}\r`);
}

for (const handsOver of [true, false]) {
  test(`a piped playbook has its prompts answered, ${handsOver ? 'a hidden one after P' : 'a hidden one on the spot'}, and outlives q`, async (t) => {
    const gate = join(project, `gate-${handsOver}`);
    const playbook = `{ ansible-playbook -K prompts.yml -e gate=${gate} 2>&1; echo "the playbook ended with $?"; }`;
    const pty = await Pty.run(`${playbook} | ${PLAYBILL}; echo "playbill ended with $?"; read never`, {
      cwd: project,
      env,
    });
    t.after(() => pty.close());

    await answer(pty, 'BECOME password:', 'unused');
    await answer(pty, 'Which colour:', 'green');
    await answer(pty, 'Type a word:', 'onward');
    await pty.waitFor(/waiting for beta[^]*pending beta[^]*ok +alpha[^]*P answer a prompt/);
    if (handsOver) {
      pty.send('P');
      await pty.waitFor(() => !isExploring(pty));
    }
    writeFileSync(gate, '');
    await pty.waitFor('Which secret:');
    await delay(1000);
    assert.match(pty.screen, /^Which secret:/m);
    assert.equal(isExploring(pty), !handsOver);
    pty.send('sesame\r');
    await pty.waitFor(() => isExploring(pty) && pty.screen.includes('Following Wait for the second gate'));
    assert.doesNotMatch(pty.screen, /Which secret/);

    pty.send('q');
    await pty.waitFor('the pipe is still open');
    writeFileSync(`${gate}2`, '');
    await pty.waitFor(/PLAY RECAP[^]*the playbook ended with 0\nplaybill ended with 0/);
    assert.equal(readFileSync(`${gate}.answers`, 'utf8'), 'onward sesame');
    assert.doesNotMatch(pty.output, /sesame/);
    assert.match(pty.stty('-a'), / icanon .* echo /s);
  });
}
