// Types at each real shell's prompt, presses Tab, and reads what the shell made of the line.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { hasPty, PLAYBILL } from '../../scripts/pty.ts';
import { FLAGS, RUN_FLAGS, spelled } from '../../source/command/flags.ts';
import { folderWith, playbill } from '../support/read.ts';
import { inTerminal } from '../support/shell.ts';

const has = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;
const BASH_COMPLETION = '/usr/share/bash-completion/bash_completion';
const ZSH = 'PS1="READY "; autoload compinit';
const FISH = 'function fish_prompt; echo -n "READY "; end; set fish_autosuggestion_enabled 0';

/** A name, the command that starts the shell, and the line that loads the completions as the manual says. */
const SHELLS = [
  ['bash', 'bash --norc', 'PS1="READY "; eval "$(playbill --completion bash)"'],
  [
    'bash with bash-completion',
    'bash --norc',
    `PS1="READY "; . ${BASH_COMPLETION}; eval "$(playbill --completion bash)"`,
  ],
  ['zsh', 'zsh -f', `${ZSH}; compinit -uD; source <(playbill --completion zsh)`],
  ['zsh from fpath', 'zsh -f', `${ZSH}; playbill --completion zsh >bin/_playbill; fpath+=$PWD/bin; compinit -uD`],
  ['fish', 'fish --no-config', `${FISH}; playbill --completion fish | source`],
];

/** What is typed before Tab, and the words that the line then has. */
const CASES = [
  ['--mark', '--markdown'],
  ['--json --no-m', '--json,--no-mask'],
  ['--status unr', '--status,unreachable'],
  ['--status failed,unr', '--status,failed,unreachable'],
  ['--status=resc', '--status=rescued'],
  ['--completion z', '--completion,zsh'],
  ['--project si', '--project,site'],
  ['-i site/ho', '-i,site/hosts'],
  ['--host inst', '--host,inst'],
  ['--all inst', '--all,install one.log'],
  ['inst', 'install one.log'],
  ['ru', 'run'],
  ['re', 'report.log'],
  ['--resu', '--resu'],
  ['run --resu', 'run,--resume'],
  ['run --mark', 'run,--mark'],
  ['run --out si', 'run,--out,site'],
  ['run --out site --pl', 'run,--out,site,--plain'],
  ['run deploy-the', 'run,deploy-the-shop'],
  ['run --out site deploy-the', 'run,--out,site,deploy-the-shop'],
  ['run --out=site --plain -- deploy-the', 'run,--out=site,--plain,--,deploy-the-shop'],
  ['run deploy-the-shop site.y', 'run,deploy-the-shop,site.yml'],
  ['run deploy-the-shop --resu', 'run,deploy-the-shop,--resu'],
];

for (const [name, command, setUp] of SHELLS) {
  const isThere =
    hasPty && has(command.split(' ')[0]) && (!setUp.includes(BASH_COMPLETION) || existsSync(BASH_COMPLETION));
  test(
    `${name} completes flags, values, paths and the command to run`,
    { skip: !isThere && 'not installed' },
    async (t) => {
      const cwd = folderWith({
        'install one.log': '',
        'report.log': '',
        'site.yml': '',
        'site/hosts': '',
        'bin/deploy-the-shop': '',
        'bin/playbill': `#!/bin/sh\n[ $# = 2 ] && [ "$1" = --completion ] && exec ${PLAYBILL} "$@"\nIFS=,; echo "GOT<$*>"`,
      });
      for (const program of ['playbill', 'deploy-the-shop']) chmodSync(join(cwd, 'bin', program), 0o755);
      const env = { HOME: folderWith({}), PATH: `${cwd}/bin:${process.env.PATH}` };
      const pty = await inTerminal(t, command, { cwd, env, width: 200, height: 150 });
      pty.send(`${setUp}; clear\r`);
      await pty.waitFor(/^READY *$/m);
      for (const [index, [typed, expected]] of CASES.entries()) {
        pty.send(`playbill ${typed}\t ${index}\r`);
        await pty.waitFor(new RegExp(`GOT<.*,${index}>\\s+READY`));
        assert.equal(new RegExp(`GOT<(.*?)/?,${index}>`).exec(pty.screen)[1], expected, `after ${typed}`);
      }
      assert.doesNotMatch(pty.screen, /error|not found|invalid|unknown/i);
    },
  );
}

const ALL_FLAGS = spelled({ ...FLAGS, ...RUN_FLAGS });

test('each script has every flag, and another shell is refused', () => {
  for (const [shell, before] of Object.entries({ bash: '--', zsh: '--', fish: '-l ' })) {
    const { stdout } = playbill(['--completion', shell]);
    for (const { long } of ALL_FLAGS) assert.ok(stdout.includes(before + long), `${shell} ${long}`);
  }
  const { status, stderr } = playbill(['--completion', 'csh']);
  assert.equal(status, 2);
  assert.match(stderr, /one of bash, zsh, fish, not "csh"/);
});

test('the man page is sound, and shows every flag as it is typed', { skip: !has('mandoc') && 'needs mandoc' }, () => {
  const mandoc = (...words) => spawnSync('mandoc', words, { input: readFileSync('dist/playbill.1'), encoding: 'utf8' });
  const lint = mandoc('-Tlint', '-Wwarning');
  assert.deepEqual([lint.status, lint.stdout], [0, '']);
  const page = mandoc('-Tutf8').stdout.replace(/.\x08/g, '');
  for (const { spellings } of ALL_FLAGS) assert.ok(page.includes(spellings.join(', ')), spellings[0]);
  assert.ok(page.includes("playbill --host 'web*,!web3' run.log"));
});
