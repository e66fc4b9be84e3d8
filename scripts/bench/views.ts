// The views that take time to work out, each on an input that is large in what it shows.
import { join } from 'node:path';
import type { Pty, Wanted } from '../pty.ts';
import type { Scenario } from './compare.ts';
import { auditLog, reviewLog } from './fleet-inputs.ts';
import { namesLog } from './inputs.ts';
import { explore, IS_READ, press, timeKeys, timeUntil } from './measure.ts';
import { SOUGHT, writeFailure, writeProject } from './project.ts';
import { writeRollout } from './rollout.ts';

interface View {
  name: string;
  title: string;
  target: number;
  /** Writes the input, and returns playbill's arguments. */
  write(folder: string): string[];
  /** The text to wait for on the screen before `time` is called. */
  after: Wanted;
  time(pty: Pty): Promise<number>;
}

const ALL: View[] = [
  {
    name: 'fuzzy search',
    title: 'A key in the fuzzy search of 20,000 task names',
    target: 50,
    write: (folder) => [namesLog(join(folder, 'names.log'))],
    after: IS_READ,
    async time(pty) {
      await press(pty, '/');
      return (await timeKeys(pty, 'restart the firewal for gatewya')).time;
    },
  },
  {
    name: 'source',
    title: 'From the cause to its source, by name among 2,000 YAML files',
    target: 1000,
    write(folder) {
      writeProject(folder);
      return ['--project', folder, writeFailure(join(folder, 'failure.log'), SOUGHT.name)];
    },
    after: 'the sought failure',
    time: (pty) => timeUntil(pty, '', SOUGHT.file),
  },
  {
    name: 'hosts',
    title: 'From `H` to the states of 10,000 hosts in a YAML inventory',
    target: 2000,
    write(folder) {
      const { log, inventory } = writeRollout(folder);
      return ['--project', folder, '-i', inventory, log];
    },
    after: 'the disk is full',
    time: (pty) => timeUntil(pty, 'H', /9,900 not reached[^]*handler lost/),
  },
  {
    name: 'changes',
    title: 'From `D` to the changes of 20 files on 1,000 hosts',
    target: 2000,
    write: (folder) => [reviewLog(join(folder, 'review.log'))],
    after: IS_READ,
    time: (pty) => timeUntil(pty, 'D', 'between hosts'),
  },
  {
    name: 'field',
    title: "From `f` to a field's values on 10,000 hosts",
    target: 1000,
    write: (folder) => [auditLog(join(folder, 'audit.log'))],
    after: IS_READ,
    async time(pty) {
      await timeUntil(pty, 'j', 'OpenSSL');
      return timeUntil(pty, 'f', '50 values');
    },
  },
];

export const VIEWS = ALL.map((view): Scenario => ({
  name: view.name,
  rounds: 3,
  prepare(folder) {
    const words = view.write(folder);
    return async (build) => {
      const value = await explore(build, words, view.after, (pty) => view.time(pty));
      return [{ name: view.title, value, unit: 'ms', target: view.target }];
    };
  },
}));
