// What recording costs, on real Ansible with local hosts. ANSIBLE_PLAYBOOK can give the path of ansible-playbook.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { ownStore } from '../../source/sources/disk/own-store.ts';
import { bundleOf, type Build } from './builds.ts';
import { against, type Scenario } from './compare.ts';
import * as measure from './measure.ts';

const ANSIBLE = [process.env.ANSIBLE_PLAYBOOK ?? 'ansible-playbook', '-i', 'hosts', 'site.yml'];
const FAILED_RUN = fileURLToPath(new URL('../../fixtures/recordings/format-1/2-rollout', import.meta.url));
const OUTPUT_BYTES = 50_000_000;

function writePlaybook(folder: string, hosts: number, task: string): void {
  const variables = 'ansible_connection=local ansible_python_interpreter=/usr/bin/python3';
  writeFileSync(join(folder, 'hosts'), `web[1:${hosts}] ${variables}\n`);
  const play = '- hosts: all\n  gather_facts: false\n  handlers: [{name: Restart, debug: {msg: restarted}}]\n';
  writeFileSync(join(folder, 'site.yml'), `${play}  tasks: [${task}]\n`);
}

/** Runs a command in `folder`, and returns its recording. */
async function record(build: Build, folder: string, command: string[]): Promise<string> {
  const out = mkdtempSync(join(folder, 'out-'));
  const env = { ...measure.environmentOf(build), ANSIBLE_REMOTE_TMP: join(folder, 'tmp') };
  const playbill = [process.execPath, bundleOf(build), 'run', '--out', out, '--full'];
  await measure.run(build, [...playbill, ...command], { cwd: folder, env });
  return join(out, readdirSync(out)[0] ?? '');
}

/**
 * A scenario for the CPU time that the plugin adds. `task` must run no module, because a local host's modules would
 * count as Ansible's time and make the plugin's share look tiny.
 */
function pluginCost(name: string, hosts: number, task: string): Scenario {
  return {
    name: `plugin, ${name}`,
    rounds: 1,
    prepare(folder) {
      writePlaybook(folder, hosts, task);
      mkdirSync(join(folder, 'connection_plugins'));
      cpSync(new URL('meter.py', import.meta.url), join(folder, 'connection_plugins/meter.py'));
      const meteredShare = () => Number(readFileSync(join(folder, 'meter.txt'), 'utf8'));
      let bare: number | undefined;
      return async (build) => {
        await record(build, folder, ANSIBLE);
        const recorded = meteredShare();
        if (bare === undefined) {
          await measure.run(build, ANSIBLE, { cwd: folder });
          bare = meteredShare();
        }
        const value = ((1 + recorded) / (1 + bare) - 1) * 100;
        return [{ name: `CPU time that the plugin adds, with ${name}`, value, unit: '%', target: 5 }];
      };
    },
  };
}

export const RECORDING: Scenario[] = [
  {
    name: 'run true',
    rounds: 7,
    prepare: (folder) => async (build) => {
      const node = await measure.timeNode(build);
      const { time } = await measure.run(build, [process.execPath, bundleOf(build), 'run', '--out', folder, 'true']);
      return [{ name: '`playbill run true`', value: time, unit: 'ms', ratio: against(time, node, '`node -e 0`') }];
    },
  },
  {
    name: 'resume, a thousand recordings',
    rounds: 5,
    prepare(folder) {
      // Every recording is of a failed run that lost a handler, which gives the ledger the most to check.
      for (let number = 0; number < 1000; number++) {
        const path = join(ownStore(join(folder, 'full')), 'site', String(number));
        mkdirSync(path, { recursive: true, mode: 0o700 });
        for (const name of readdirSync(FAILED_RUN)) cpSync(join(FAILED_RUN, name), join(path, name));
      }
      const timeIn = async (build: Build, store: string) => {
        const env = { ...measure.environmentOf(build), XDG_STATE_HOME: join(folder, store) };
        return (await measure.run(build, [process.execPath, bundleOf(build), 'run', '--resume', 'true'], { env })).time;
      };
      let entering: Promise<number> | undefined;
      return async (build) => {
        const first = await (entering ??= timeIn(build, 'full'));
        const [value, empty] = [await timeIn(build, 'full'), await timeIn(build, 'empty')];
        return [
          {
            name: '`playbill run --resume true`, with 1,000 failed recordings',
            value,
            unit: 'ms',
            ratio: against(value, empty, 'an empty store'),
          },
          { name: 'The same once, while the ledger lacks them all', value: first, unit: 'ms' },
        ];
      };
    },
  },
  pluginCost('300 hosts', 300, '{debug: {msg: done}, changed_when: true, notify: Restart}'),
  pluginCost('5,000 loop items', 1, '{debug: {msg: "user {{ item }}"}, loop: "{{ range(5000) | list }}"}'),
  {
    name: 'large result',
    rounds: 3,
    prepare(folder) {
      writeFileSync(join(folder, 'output'), Buffer.alloc(OUTPUT_BYTES, `${'compiled and linked '.repeat(5)}\n`));
      writePlaybook(folder, 1, '{command: cat output}');
      const recordings = new Map<string, string>();
      return async (build) => {
        const path = recordings.get(build.root) ?? (await record(build, folder, ANSIBLE));
        recordings.set(build.root, path);
        const size = gunzipSync(readFileSync(join(path, 'events-1.jsonl.gz'))).length;
        const { time, megabytes } = await measure.summarise(build, path);
        const ratio = against(size, OUTPUT_BYTES, 'the output');
        return [
          { name: 'A task that prints 50 MB: its events', value: size / 1e6, unit: 'MB', ratio, target: 1.1 },
          { name: '`--summary` of that recording', value: time, unit: 'ms' },
          { name: 'Its peak memory', value: megabytes, unit: 'MB' },
        ];
      };
    },
  },
];
