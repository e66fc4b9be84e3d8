// A scene says how to reach one screen of docs/guide.md: which files to prepare and which keys to press. The command
// that starts playbill is not here, because guide.ts reads it from the guide.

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
  timeline: { steps: [{ until: '4 Result' }, { keys: 'L', until: 'into the run' }] },
  changes: { steps: [{ until: 'require_auth' }] },
  history: { steps: [{ until: 'Sync the mirror' }] },
};
