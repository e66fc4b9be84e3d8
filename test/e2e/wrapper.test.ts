// `playbill run` as a wrapper of any command. Each test compares with the same command run bare.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { BUNDLE, PLAYBILL } from '../../scripts/pty.ts';
import { folderWith } from '../support/read.ts';
import { inTerminal, NEEDS_PTY, until } from '../support/shell.ts';

const WRAPPERS = { bare: '', recorded: `${PLAYBILL} run --out out --` };

/** Runs a script with `RUN` standing for each wrapper in turn, and returns the output that both gave. */
function sameOutput(script, files = {}) {
  const [bare, recorded] = Object.values(WRAPPERS).map((wrapper) => {
    const cwd = folderWith(files);
    for (const name of Object.keys(files)) chmodSync(join(cwd, name), 0o755);
    const { stdout } = spawnSync('bash', ['-c', script.replace('RUN', wrapper)], { cwd, encoding: 'latin1' });
    assert.equal(existsSync(join(cwd, 'out')) && readdirSync(join(cwd, 'out')).length === 1, wrapper !== '');
    return stdout;
  });
  assert.equal(recorded, bare);
  return bare;
}

test('no signal is ignored or blocked', () => {
  assert.match(sameOutput('RUN grep -E "^Sig(Blk|Ign)" /proc/self/status; true'), /^SigBlk:\s0+\nSigIgn:\s0+\n$/);
});

test("open descriptors reach the command, and none of Node's or the keeper's do", () => {
  const script = `exec 7>held 40</dev/null; RUN sh -c 'ls /proc/$$/fd; echo through >&7; cat <&5' 5< <(echo piped); cat held`;
  assert.match(sameOutput(script), /^40$[^]*^5$[^]*^7$[^]*^piped\nthrough\n$/m);
});

test("both ends of a pipe reach the command, as make's job server needs", () => {
  const Makefile = "all:\n\t+@$(WRAPPER) sh -c 'ls /proc/$$$$/fd; make -s inner 2>&1'\ninner:\n\t@echo inner\n";
  assert.match(sameOutput('WRAPPER="RUN" make -s -j2', { Makefile }), /^(?:\d+\n){3,}inner\n$/);
});

test('limits and the umask are the same', () => {
  for (const setting of ['ulimit -Sn 300', 'ulimit -n 400']) {
    const output = sameOutput(`${setting}; umask 027; RUN sh -c 'umask; cat /proc/$$/limits'; true`);
    assert.match(output, /^0027\n[^]*Max open files +[34]00 /);
  }
});

test('arguments and variables that are not UTF-8 keep their bytes', () => {
  const script = `NAME=$'caf\\xe9' RUN sh -c 'printf "%s|" "$NAME" "$@"' sh $'\\xff\\xfe' '' 'é'`;
  assert.equal(sameOutput(script), 'caf\xe9|\xff\xfe||\xc3\xa9|');
});

test('a script with no #! line runs', () => {
  assert.equal(sameOutput('RUN ./plain one', { plain: 'echo "plain $1"\n' }), 'plain one\n');
});

test('a reader that closes the pipe ends a command that never stops writing', () => {
  assert.equal(sameOutput('RUN yes | head -1; echo "${PIPESTATUS[0]}"'), 'y\n141\n');
});

test('the first write after the reader has gone fails', () => {
  const script = `RUN sh -c 'echo one; sleep 2; echo two; touch after' | head -1; echo "\${PIPESTATUS[0]}"; test -e after; echo $?`;
  assert.equal(sameOutput(script), 'one\n141\n1\n');
});

/** Starts a script in a process group of its own, and returns once it has made the file `ready`. */
async function started(isRecorded, script) {
  const cwd = folderWith({});
  const [program, ...words] = [
    ...(isRecorded ? [process.execPath, BUNDLE, 'run', '--out', 'out'] : []),
    'sh',
    '-c',
    script,
  ];
  const child = spawn(program, words, { cwd, detached: true, stdio: 'ignore' });
  await until(() => existsSync(join(cwd, 'ready')));
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : null);
  return { child, cwd, read, ended: once(child, 'exit') };
}

const WAIT = 'for i in $(seq 20); do sleep 0.1; done';

for (const signal of ['SIGINT', 'SIGTERM']) {
  for (const target of ['process', 'group']) {
    test(`${signal} to the ${target} reaches the command once, which decides the status`, async () => {
      for (const isRecorded of [false, true]) {
        const { child, read, ended } = await started(
          isRecorded,
          `trap 'echo got >> seen' INT TERM; touch ready; ${WAIT}; exit 7`,
        );
        process.kill(target === 'group' ? -Number(child.pid) : child.pid, signal);
        assert.deepEqual([await ended, read('seen')], [[7, null], 'got\n']);
      }
    });
  }

  test(`a command that dies of ${signal} is seen to`, async () => {
    for (const isRecorded of [false, true]) {
      const { child, ended } = await started(isRecorded, 'touch ready; exec sleep 30');
      child.kill(signal);
      assert.deepEqual(await ended, [null, signal]);
    }
  });
}

test('SIGKILL to the whole job ends the command', async () => {
  for (const isRecorded of [false, true]) {
    const { child, read, ended } = await started(isRecorded, 'touch ready; sleep 1.5; touch after');
    process.kill(-Number(child.pid), 'SIGKILL');
    assert.deepEqual(await ended, [null, 'SIGKILL']);
    await delay(2500);
    assert.equal(read('after'), null);
  }
});

test('a hang-up of the whole job does not end the command, since Node cannot tell that it is under nohup', async () => {
  const { child, read, ended } = await started(true, `touch ready; ${WAIT}; touch after`);
  process.kill(-Number(child.pid), 'SIGHUP');
  assert.deepEqual([await ended, read('after')], [[0, null], '']);
});

/** An interactive shell in a terminal, in a folder with this script as `./script`. */
async function shellWith(t, script) {
  const cwd = folderWith({ script });
  chmodSync(join(cwd, 'script'), 0o755);
  const pty = await inTerminal(t, "PS1='ready> ' bash --norc -b", { cwd });
  await pty.waitFor('ready>');
  return { pty, cwd };
}

const ASKING = `#!/bin/bash
read -rp 'Name: ' name; echo; echo 'Sure?'; read -r sure; read -rsp 'Password: ' word </dev/tty; echo
echo "got $name, $sure and \${#word} letters"
`;

for (const [name, wrapper] of Object.entries(WRAPPERS)) {
  test(`${name}, prompts in a pipeline are answered, and a password is not shown`, NEEDS_PTY, async (t) => {
    const { pty } = await shellWith(t, ASKING);
    pty.send(`${wrapper} ./script | cat\r`);
    for (const [prompt, text] of [
      ['Name:', 'ada'],
      ['Sure?', 'quite'],
      ['Password:', 'sesame'],
    ]) {
      await pty.waitFor(prompt);
      await delay(400);
      pty.send(`${text}\r`);
    }
    await pty.waitFor(/\nName: ada\n\nSure\?\nquite\nPassword: ?\ngot ada, quite and 6 letters\n[^]*ready> /);
  });

  test(`${name}, a prompt in the background stops the job until fg`, NEEDS_PTY, async (t) => {
    const { pty } = await shellWith(t, '#!/bin/bash\necho asking; read -r name; echo "got $name"\n');
    pty.send(`${wrapper} ./script &\r`);
    await pty.waitFor('Stopped');
    pty.send('fg\r');
    await delay(1000);
    pty.send('ada\r');
    await pty.waitFor('got ada');
  });

  test(`${name}, Ctrl-z stops a command in a pipeline, and fg continues it`, NEEDS_PTY, async (t) => {
    const { pty, cwd } = await shellWith(
      t,
      '#!/bin/bash\necho began; until [ -e go ]; do read -rt 0.1 <> <(:); done; touch after; echo over\n',
    );
    pty.send(`${wrapper} ./script | cat\r`);
    await pty.waitFor('began');
    pty.send('\x1a');
    await pty.waitFor('Stopped');
    await delay(500);
    writeFileSync(join(cwd, 'go'), '');
    await delay(1000);
    assert.equal(existsSync(join(cwd, 'after')), false);
    pty.send('fg\r');
    await pty.waitFor('over');
  });
}

for (const [how, line] of [
  ['in a pipeline', 'RUN ./script | cat'],
  ['in the background', 'RUN ./script &'],
  ['under nohup', 'nohup RUN ./script &'],
]) {
  test(`${how}, a lost terminal leaves the command going`, NEEDS_PTY, async (t) => {
    const { pty, cwd } = await shellWith(
      t,
      '#!/bin/sh\ntouch ready; until [ -e go ]; do sleep 0.1; done; echo a; sleep 0.3; echo b; touch after\n',
    );
    pty.send(`${line.replace('RUN', WRAPPERS.recorded)}\r`);
    await until(() => existsSync(join(cwd, 'ready')));
    await pty.close();
    await delay(500);
    writeFileSync(join(cwd, 'go'), '');
    await until(() => existsSync(join(cwd, 'after')));
    const end = join(cwd, 'out', readdirSync(join(cwd, 'out'))[0], 'end.json');
    await until(() => readFileSync(end, 'utf8').trim() !== '');
    assert.equal(JSON.parse(readFileSync(end, 'utf8')).status, 0);
  });
}
