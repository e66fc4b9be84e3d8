import { setImmediate as nextTurn } from 'node:timers/promises';
import { consult } from '../../consult.ts';
import { endingOf } from '../../diagnosis/ending/ending.ts';
import { findPlaces, storedPlace, type Locatable, type Place } from '../../project/places.ts';
import type { Project } from '../../project/project.ts';
import { findWhy, placesOfWhy } from '../../project/variables/why.ts';
import { hostLabel } from '../../store/run.ts';
import { messageOf } from '../../util/limits.ts';
import { paced } from '../../util/pace.ts';
import { sourceSection } from '../content/source.ts';
import { whySection } from '../content/why.ts';
import type { Node } from '../document/node.ts';
import type { Job } from './job.ts';

// The jobs that read the user's project and the ledger. The first frame does not wait for any of them.

/** Matches each finished run with its playbook and the inventory, starting with the run on the screen. */
export const consultProject: Job = ({ project, store, run, input, isOnScreen }) => {
  if (!isOnScreen || input.phase === 'reading') return null;
  const last = store.runs.at(-1);
  const growing = input.phase === 'live' && last && !endingOf(last).isOver() ? last : null;
  return {
    key: [run, run.fetch, store.runs.length, growing, input.phase, last?.recap?.size],
    async run(report, signal) {
      const pace = paced(signal);
      await nextTurn();
      let problem: string | null = null;
      const inventory = await project.inventory().catch((error: unknown) => {
        problem = messageOf(error);
        return null;
      });
      if (growing && !growing.record && growing.inventory !== inventory) growing.update({ inventory });
      for (const runs of [[run], store.runs]) {
        await consult(
          project,
          runs.filter((each) => each !== growing),
          pace,
        );
        report({ type: 'consulted', problem });
      }
    },
  };
};

/** Reads from the ledger which handlers and tasks the user's own recorded runs left undone. */
export const consultLedger: Job = ({ start: { ledger }, store, run, input, isOnScreen }) => {
  if (!ledger || !run.record || !isOnScreen) return null;
  const read = store.runs.filter(({ record }) => record).length;
  return {
    key: [run, read, run.plan, endingOf(run).isOver(), input.phase],
    async run(report) {
      await ledger.consult(store.runs);
      report({ type: 'ledgerRead' });
    },
  };
};

/** Adds the Source and Why sections to the result pane. The result is shown first, and does not wait for them. */
export const loadSources: Job = ({ project, run, result: { document }, edits }) => {
  const causes = document.roots.flatMap(({ id, sourceOf }) => (sourceOf ? [{ id, sourceOf }] : []));
  if (causes.length === 0) return null;
  return {
    key: [document.roots[0], edits, run.plan, run.inventory],
    async run(report) {
      for (const { id, sourceOf } of causes) {
        const nodes = await nodesFor(project, sourceOf);
        if (nodes.length > 0 || edits > 0) report({ type: 'sourceFound', below: id, nodes });
      }
    },
  };
};

async function nodesFor(project: Project, subject: Locatable): Promise<Node[]> {
  if (!('entry' in subject)) return sourceSection(await findPlaces(project, subject));
  const { task, entry } = subject;
  const own = await project.of(task.run);
  const why = await findWhy(own, subject);
  const reasons = why ? whySection(own, why, hostLabel(task.run.hostName(entry))) : [];
  if (task.run.entries.status(entry) === 'skipped') return reasons;
  const stored = await storedPlace(project, task).catch(() => null);
  const places = stored ? [stored] : await findPlaces(project, subject);
  const isInTemplate = places[0]?.foundBy === 'why';
  return isInTemplate ? [...sourceSection(places), ...reasons] : [...reasons, ...sourceSection(places)];
}

/** Finds the places in the project that `v` can open in the editor. */
export const findPlacesToEdit: Job = ({ project, toEdit }) => {
  if (!toEdit) return null;
  return {
    key: [toEdit],
    async run(report) {
      // The files may have been changed in another window.
      project.forget();
      let places: Place[] = [];
      for (const subject of toEdit) {
        if (places.length > 0) break;
        const own = subject.task ? await project.of(subject.task.run) : project;
        const why = 'entry' in subject ? await findWhy(own, subject) : null;
        places = [...(await findPlaces(project, subject)), ...(why ? placesOfWhy(own, why) : [])];
      }
      report({ type: 'placesFound', places });
    },
  };
};
