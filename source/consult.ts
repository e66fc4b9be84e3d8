import { markTolerated } from './ingest/tolerated.ts';
import { findPlan } from './project/fit/plan.ts';
import type { Project } from './project/project.ts';
import type { Run } from './store/run.ts';
import type { Pace } from './util/pace.ts';

/**
 * The last step of reading: matches each run to the project's playbooks, and stores the plan on the run. No other code
 * writes what the project tells to the store. A run that has not changed since the last call is left as it is.
 */
export async function consult(project: Project, runs: readonly Run[], pace: Pace): Promise<void> {
  // An unreadable inventory is reported to the user by the code that first asks for it.
  const inventory = await project.inventory().catch(() => null);
  for (const [index, run] of runs.entries()) {
    const { revision } = run;
    // An unchanged run keeps its plan. The user may have edited the playbook since, and the old plan is truer.
    if (run.fetch || project.consulted.get(run) === revision) continue;
    const found = await findPlan(await project.of(run), run, run.record ? null : inventory, () =>
      pace(index / runs.length),
    );
    if (run.revision !== revision) continue;
    // A recording knows its own hosts and plays, and takes from the project only where things are written.
    if (run.record) run.update({ plan: found.plan });
    else if (inventory ?? found.plan ?? run.plan ?? found.mismatches[0]) run.update({ ...found, inventory });
    // With no recap to count the rescues, the plan is needed to tell a `rescue` section from an `always` section.
    if (found.plan && !run.recap) markTolerated(run);
    project.consulted.set(run, run.revision);
    await pace(index / runs.length);
  }
}
