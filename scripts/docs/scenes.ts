// What each screen of the guide needs besides its command, which is read from the guide.
import { cpSync, mkdirSync, readFileSync, realpathSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ownStore, recordingsOf } from '../../source/sources/disk/own-store.ts';
import { awx, awxJob, serve } from './support.ts';

/** The folder in which a scene's command runs, and a way to clean up after it. */
export interface Stage {
  folder: string;
  after: (cleanUp: () => void) => void;
}

export type Environment = Record<string, string>;

export interface Scene {
  /** Prepares the stage, and returns the variables that the command needs. */
  setUp?: (stage: Stage) => Environment | Promise<Environment>;
  /** The terminal is 80 by 24 unless this says otherwise. */
  size?: { width: number; height: number };
  /** Each step presses its keys, and then waits for text that shows only once the work is done. */
  steps: { keys?: string; until: string }[];
}

const DEMO_SOURCE = 'tasks/main.yml:17';

export const SCENES: Record<string, Scene> = {
  failure: { steps: [{ until: DEMO_SOURCE }] },
  causes: { steps: [{ until: DEMO_SOURCE }, { keys: '!', until: 'same command' }] },
  overview: { steps: [{ until: '4 Overview' }] },
  filtered: {
    steps: [
      { until: '4 Overview' },
      { keys: '@web3', until: 'Filter by host' },
      { keys: '\rsc', until: 'Filter by status' },
      { keys: '\r', until: 'status changed' },
    ],
  },
  finder: { steps: [{ until: '4 Result' }, { keys: '/instdock', until: 'Docker version' }] },
  result: {
    steps: [
      { until: '4 Result' },
      { keys: '/instdock', until: 'Docker version' },
      { keys: '\r.', until: 'Go to a field' },
      { keys: 'stdout\r', until: '· .stdout' },
      { keys: '[J', until: 'as JSON' },
    ],
  },
  rollout: { steps: [{ until: 'Other hosts get it' }] },
  states: { steps: [{ until: 'Other hosts get it' }, { keys: 'Hj ', until: 'Send traces' }] },
  timeline: { steps: [{ until: '4 Result' }, { keys: 'L', until: 'into the run' }] },
  changes: { steps: [{ until: 'require_auth' }] },
  field: { steps: [{ until: '1.1.1w' }] },
  live: { setUp: halfWrittenLog, steps: [{ until: 'Docker version' }] },
  again: { setUp: ownRecording, steps: [{ until: 'Handler never ran' }, { keys: 'yr', until: 'copy the command' }] },
  history: { steps: [{ until: 'Sync the mirror' }] },
  // A report is neither wrapped nor cut to a screen.
  summary: { size: { width: 200, height: 60 }, steps: [{ until: 'recap' }] },
  awx: { setUp: standInForAwx, steps: [{ until: 'found by name' }] },
  ara: { steps: [{ until: 'Choose a run' }] },
};

/** The demo run, three seconds into a task that two hosts have yet to answer. */
function halfWrittenLog({ folder }: Stage): Environment {
  const path = join(folder, 'run.log');
  const lines = readFileSync('fixtures/demo.log', 'utf8').split('\n');
  const banner = lines.findIndex((line) => line.includes('Install Docker'));
  writeFileSync(path, `${lines.slice(0, banner + 6).join('\n')}\n`);
  // The header counts the seconds since the file was written, so the program's clock is stopped.
  const writtenAt = new Date('2026-01-01T00:00:00Z');
  utimesSync(path, writtenAt, writtenAt);
  return { NODE_OPTIONS: `--import=data:text/javascript,Date.now=()=>${writtenAt.getTime() + 3000}` };
}

/** The kept recording of the rollout, as if the user had made it here. */
function ownRecording({ folder }: Stage): Environment {
  const state = join(folder, 'state');
  const recording = join(recordingsOf(realpathSync(folder), ownStore(state)), 'rollout');
  mkdirSync(recording, { recursive: true, mode: 0o700 });
  cpSync('fixtures/recordings/format-1/2-rollout', recording, { recursive: true });
  return { XDG_STATE_HOME: state };
}

async function standInForAwx(stage: Stage): Promise<Environment> {
  const job = awxJob(42, {}, 'kinds.runner.log');
  const { address } = await serve(stage, awx([job]));
  return { AWX: address };
}
