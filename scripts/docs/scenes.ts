// A scene says how to reach one screen of docs/guide.md: which files to prepare and which keys to press. The command
// that starts playbill is not here, because guide.ts reads it from the guide.
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export type Environment = Record<string, string>;

/** Keys to press, and then text to wait for. Choose text that appears only once the keys have taken effect. */
interface SceneStep {
  keys?: string;
  until: string;
}

export interface Scene {
  /** Writes extra files into the folder that the command runs in, and returns extra environment variables for it. */
  setUp?: (folder: string) => Environment;
  /** The size of the terminal, if it is not 80 columns by 24 rows. */
  size?: { width: number; height: number };
  steps: SceneStep[];
}

const [ENTER, ESCAPE, DOWN] = ['\r', '\x1b', '\x1b[B'];

// "Explore a log" is one walk-through, so each of its scenes continues from the scene before.
const TO_PANES: SceneStep[] = [{ until: '4 Overview' }, { keys: DOWN.repeat(6), until: '2 Tasks 5/7' }];
const TO_FILTER: SceneStep[] = [
  ...TO_PANES,
  { keys: '1x2@web3', until: 'Filter by host' },
  { keys: ENTER, until: '3 Hosts 1/1' },
];
const TO_FINDER: SceneStep[] = [
  ...TO_FILTER,
  { keys: ESCAPE, until: '3 Hosts 5/6' },
  { keys: '/instdock', until: 'Docker version' },
];
const TO_RESULT: SceneStep[] = [
  ...TO_FINDER,
  { keys: `${ENTER}J`, until: 'as JSON' },
  { keys: '.stdout', until: '.stdout_lines' },
  { keys: ENTER, until: '· .stdout' },
  { keys: ']', until: '3 Hosts 2/6' },
];

/** Where the demo's failed task is written. The screen shows this last, since playbill has to find the playbook. */
const DEMO_SOURCE = 'tasks/main.yml:17';

/** The scenes, by the name that the guide gives in `<!-- screen: NAME -->`. */
export const SCENES: Record<string, Scene> = {
  panes: { steps: TO_PANES },
  filtered: { steps: TO_FILTER },
  finder: { steps: TO_FINDER },
  result: { steps: TO_RESULT },
  failure: { steps: [{ until: DEMO_SOURCE }] },
  causes: { steps: [{ until: DEMO_SOURCE }, { keys: '!', until: '--limit web2' }] },
  states: { steps: [{ until: 'south.yml' }, { keys: 'H', until: 'last task' }] },
  live: { setUp: writeUnfinishedLog, steps: [{ until: 'Docker version' }] },
  timeline: { steps: [{ until: '4 Result' }, { keys: 'L', until: 'into the run' }] },
  changes: { steps: [{ until: 'require_auth' }] },
  field: { steps: [{ until: '1.1.1w' }] },
  history: { steps: [{ until: 'Sync the mirror' }] },
  // The terminal is large enough for the whole report, so that no line wraps or scrolls away.
  summary: { size: { width: 200, height: 60 }, steps: [{ until: 'recap' }] },
};

/** Writes the start of the demo log as run.log. It ends three seconds into a task that two hosts have not answered. */
function writeUnfinishedLog(folder: string): Environment {
  const path = join(folder, 'run.log');
  const lines = readFileSync('fixtures/demo.log', 'utf8').split('\n');
  const banner = lines.findIndex((line) => line.includes('Install Docker'));
  writeFileSync(path, `${lines.slice(0, banner + 6).join('\n')}\n`);
  // The header counts the seconds since the file was written. Stop playbill's clock, so that the count never changes.
  const writtenAt = new Date('2026-01-01T00:00:00Z');
  utimesSync(path, writtenAt, writtenAt);
  return { NODE_OPTIONS: `--import=data:text/javascript,Date.now=()=>${writtenAt.getTime() + 3000}` };
}
