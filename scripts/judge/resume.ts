// Checks `playbill run --resume`. Runs a random rollout that fails, repairs it and resumes it. Then compares what each
// host ran with a run of the repaired playbook from a clean start.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { BUNDLE } from '../pty.ts';
import { seeded } from '../random.ts';
import type { Project } from './playbook.ts';
import { eventsIn, runAnsible, writeProject, type Event } from './ansible-run.ts';
import { generateRollout } from './rollout.ts';

/** An entry of `owed` in playbill's `--json`: a handler or a task that some hosts still need. */
interface Owed {
  name: string;
  hosts: string[];
  notifies: string[];
}

const SETTING = { name: 'default', env: { WITNESS_PASSES: '1' } };

const idOf = (name: string, host: string) => `${name} on ${host}`;

const pendingIn = (events: Event[]) =>
  events.flatMap((event) => (event.kind === 'pending' ? idOf(event.handler, event.host) : []));

/**
 * Lists the handlers that passed, and the follow-up tasks (those with `when: result is changed`) that did. `place` is
 * the last ordinary task that the host ran before each one.
 */
function passesIn(events: Event[]) {
  const before = new Map<string, string>();
  return events.flatMap((event) => {
    if (event.kind === 'play') before.clear();
    if (event.kind !== 'passed') return [];
    const isFollowUp = /follow up \d+$/.test(event.task);
    if (!event.isHandler && !isFollowUp) before.set(event.host, event.task);
    const place = before.get(event.host);
    return event.isHandler || isFollowUp ? { id: idOf(event.task, event.host), isHandler: event.isHandler, place } : [];
  });
}

/** Runs the project under `playbill run` with `flags`, or without playbill if `flags` is null. */
async function runProject(project: Project, bin: string, folder: string, flags: string[] | null) {
  writeProject(project, folder);
  rmSync(join(folder, 'witness.jsonl'), { force: true });
  const wrapper = flags ? [process.execPath, BUNDLE, 'run', ...flags] : [];
  const status = await runAnsible(SETTING, project.limit, bin, folder, wrapper);
  const events = eventsIn(folder);
  return { status, events, passes: passesIn(events), output: readFileSync(join(folder, 'output.log'), 'utf8') };
}

/** Asks playbill what is still owed after the latest run in `folder`, which was also HOME for that run. */
async function owedIn(folder: string): Promise<Owed[]> {
  const store = join(folder, '.local/state/playbill/recordings');
  const own = join(store, readdirSync(store)[0] ?? '');
  const options = { cwd: folder, env: { HOME: folder }, maxBuffer: Infinity };
  const { stdout } = await promisify(execFile)(process.execPath, [BUNDLE, '--json', own], options);
  return (JSON.parse(stdout) as { runs: { owed: Owed[] }[] }).runs.at(-1)?.owed ?? [];
}

const idsOf = (all: Owed[]) =>
  new Set(
    all.flatMap(({ name, notifies, hosts }) =>
      [name, ...notifies].flatMap((each) => hosts.map((host) => idOf(each, host))),
    ),
  );

/**
 * Checks `--resume` on one seed's rollout. Returns the faults, or null if the playbook passes and there is nothing to
 * resume. The rollout's outcome is passed to `count`, for the closing totals.
 */
export async function judgeResume(
  seed: number,
  bin: string,
  folder: string,
  count: (what: string) => void,
): Promise<string[] | null> {
  const { broken, repaired } = generateRollout(seeded(seed));
  rmSync(folder, { recursive: true, force: true });
  const failed = await runProject(broken, bin, folder, []);
  if (failed.status === 0) return null;
  const lost = idsOf(await owedIn(folder));
  const resumed = await runProject(repaired, bin, folder, ['--resume']);
  const owed = await owedIn(folder);
  const named = idsOf(owed);
  const again = lost.size > 0 ? await runProject(repaired, bin, folder, ['--resume']) : null;
  rmSync(`${folder}-clean`, { recursive: true, force: true });
  const clean = await runProject(repaired, bin, `${folder}-clean`, null);

  const done = new Set([...failed.passes, ...resumed.passes].map(({ id }) => id));
  const missing = clean.passes.filter(({ id }) => !done.has(id));
  const handlersOf = (run: typeof clean | null) => run?.passes.filter(({ isHandler }) => isHandler) ?? [];
  const summary = resumed.output.slice(resumed.output.lastIndexOf('PLAY RECAP'));
  const announced = resumed.output.slice(0, resumed.output.indexOf('PLAY ['));
  const ranByResume = /^--resume ran .*\n((?: {2}.*\n)+)/m.exec(summary)?.[1]?.trimEnd().split('\n') ?? [];
  const trulyLost = pendingIn(failed.events);
  const failedHandlers = failed.events.flatMap((event) =>
    event.kind === 'failure' && event.isHandler ? idOf(event.task, event.host) : [],
  );
  // Ansible 2.14 can drop a handler even in the clean run. That run then cannot show where the handler belongs, so any
  // place is accepted.
  const isInPlace = ({ id, place }: (typeof missing)[number]) =>
    pendingIn(clean.events).includes(id) || clean.passes.some((pass) => pass.id === id && pass.place === place);
  const faults = {
    'never ran, and is not named': missing.flatMap(({ id }) => (named.has(id) ? [] : id)),
    'is owed, and not in the summary': owed.flatMap(({ name }) => (summary.includes(name) ? [] : name)),
    'was lost, and not remembered': trulyLost.filter((id) => !lost.has(id) && !done.has(id)),
    'ran by --resume, though it was not lost': ranByResume.flatMap((line) => {
      const [name = '', hosts = ''] = line.trim().split(', on ');
      const ids = hosts.split(', ').map((host) => idOf(name, host));
      return ids.filter((id) => !trulyLost.includes(id) && !failedHandlers.some((each) => id.endsWith(each)));
    }),
    'ran unannounced': ranByResume.filter((line) => !announced.includes(line.split(', on ')[0] ?? '')),
    'ran at another place than in a run that never failed': handlersOf(resumed).flatMap((pass) =>
      isInPlace(pass) ? [] : pass.id,
    ),
    'ran in a second --resume, though nothing was owed': handlersOf(again).flatMap(({ id }) =>
      named.has(id) ? [] : id,
    ),
  };
  if (lost.size > 0) count('--resume: rollouts that lost a handler or a task');
  for (const _ of ranByResume) count('--resume: handlers that it ran');
  if (!missing.some(({ isHandler }) => isHandler))
    count('--resume: every host ran the handlers of a run that never failed');
  else count('--resume: a handler is missing, and the summary names it');
  if (missing.some(({ isHandler }) => !isHandler))
    count('--resume: a task that depends on a change is missing, and named');
  return Object.entries(faults).flatMap(([fault, ids]) => ids.map((id) => `${id} ${fault}`));
}
