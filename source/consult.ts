import { markTolerated } from './ingest/tolerated.ts';
import { findPlan } from './project/fit/plan.ts';
import type { Project } from './project/project.ts';
import type { Run } from './store/run.ts';
import type { Pace } from './util/pace.ts';

/**
 * The last step of reading: gives each run the plan that the project has for it. Nothing else writes the project's
 * answers to the store. A run that has not changed since it was last consulted about is left as it is.
 */
export async function consult(project: Project, runs: readonly Run[], pace: Pace): Promise<void> {
  // Whoever first asks for the inventory tells the user why it cannot be read.
  const inventory = await project.inventory().catch(() => null);
  for (const [index, run] of runs.entries()) {
    const { revision } = run;
    // An edit made since must not replace a plan that is truer to the run.
    if (run.fetch || project.consulted.get(run) === revision) continue;
    const found = await findPlan(await project.of(run), run, run.record ? null : inventory, () =>
      pace(index / runs.length),
    );
    if (run.revision !== revision) continue;
    // A recording knows its own hosts and plays, and takes from the project only where things are written.
    if (run.record) run.update({ plan: found.plan });
    else if (inventory ?? found.plan ?? run.plan ?? found.mismatches[0]) run.update({ ...found, inventory });
    // With no recap to count rescues by, the plan tells a rescue section from an `always` section.
    if (found.plan && !run.recap) markTolerated(run);
    project.consulted.set(run, run.revision);
    await pace(index / runs.length);
  }
}
