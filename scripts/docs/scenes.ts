// A scene says how to reach one screen of docs/guide.md: which keys to press. The command
// that starts playbill is not here, because guide.ts reads it from the guide.

/** Keys to press, and then text to wait for. Choose text that appears only once the keys have taken effect. */
interface KeyPress {
  keys?: string;
  until: string;
}

export type Scene = KeyPress[];

const [ENTER, ESCAPE, DOWN] = ['\r', '\x1b', '\x1b[B'];

// "Explore a log" is one walk-through, so each of its scenes continues from the scene before.
const TO_PANES: Scene = [{ until: '4 Overview' }, { keys: DOWN.repeat(6), until: '2 Tasks 5/7' }];
const TO_FILTER: Scene = [
  ...TO_PANES,
  { keys: '1x2@web3', until: 'Filter by host' },
  { keys: ENTER, until: '3 Hosts 1/1' },
];
const TO_FINDER: Scene = [
  ...TO_FILTER,
  { keys: ESCAPE, until: '3 Hosts 5/6' },
  { keys: '/instdock', until: 'Docker version' },
];
const TO_RESULT: Scene = [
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
  panes: TO_PANES,
  filtered: TO_FILTER,
  finder: TO_FINDER,
  result: TO_RESULT,
  failure: [{ until: DEMO_SOURCE }],
  timeline: [{ until: '4 Result' }, { keys: 'L', until: 'into the run' }],
  changes: [{ until: 'require_auth' }],
  history: [{ until: 'Sync the mirror' }],
};
