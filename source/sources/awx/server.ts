import type { Workflow } from '../../store/origin.ts';
import { asNumber, asObject, asString, type JsonObject } from '../../util/json-value.ts';
import { UserError } from '../../util/limits.ts';
import type { Source } from '../source.ts';
import { parseAddress } from '../http/address.ts';
import { parsePage } from './address.ts';
import { Api, type Ref } from './api.ts';
import { JobReader, type Server } from './job-reader.ts';
import { JOB, TEMPLATE, WORKFLOW, WORKFLOW_TEMPLATE } from './kinds.ts';
import { readInRounds } from './polling.ts';
import { awxService } from './service.ts';
import { WorkflowReader } from './workflow-reader.ts';

/** How many of a template's jobs are shown. A job is fetched only when needed, but a workflow is read at once. */
const MOST_RECENT = { jobs: 50, workflows: 5 };

/** The source for a job, a workflow or a template on AWX or AAP, given the address of any of its pages. */
export const awxServer: Source = {
  recognises: (target) => parsePage(target) !== undefined,

  async read(target, reading) {
    const address = parseAddress(target);
    const page = parsePage(target);
    if (!page) return;
    // The HTTP library is slow to load, so it is imported only when an address is opened.
    const { Client } = await import('../http/client.ts');
    const api = await Api.of(new Client(address, awxService(address)), page);
    const server = { api, name: address.host + page.base, reading };
    const ref = { kind: page.kind ?? (await api.kindOf(page.id)), id: page.id };
    if (ref.kind.list === null)
      throw new UserError(`this ${ref.kind.label} runs no playbook, so there is no run to read`);

    const runsBefore = reading.store.runs.length;
    const isTemplate = ref.kind === TEMPLATE || ref.kind === WORKFLOW_TEMPLATE;
    if (isTemplate) await readTemplate(server, ref);
    else await readJob(server, ref, await api.job(ref), reading.follows);
    if (reading.store.runs.length === runsBefore) throw new UserError(`this ${ref.kind.label} has run no playbook`);
  },
};

async function readJob(server: Server, ref: Ref, job: JsonObject, follows: boolean): Promise<void> {
  const { store } = server.reading;
  const runsBefore = store.runs.length;
  const reader = ref.kind === WORKFLOW ? new WorkflowReader(server, ref, job) : new JobReader(server, ref, job);
  const fault = await readInRounds(reader, server.reading, follows);
  // A partly read job is shown with a caveat. If nothing was read, the error is reported instead.
  if (fault && store.runs.slice(runsBefore).every((run) => run.plays.length + run.errors.length === 0)) throw fault;
}

/** Reads a template's recent jobs. With `--follow`, only the latest job is followed. */
async function readTemplate(server: Server, template: Ref): Promise<void> {
  const { api, reading } = server;
  const kind = template.kind === TEMPLATE ? JOB : WORKFLOW;
  const { jobs, count } = await api.recentJobs(template, kind === JOB ? MOST_RECENT.jobs : MOST_RECENT.workflows);
  const slicedJobs = new Map<number, Workflow>();
  for (const job of jobs) {
    const ref = { kind, id: Number(job.id) };
    const follows = reading.follows && job === jobs.at(-1);
    if (kind === WORKFLOW) {
      await readJob(server, ref, job, follows);
      continue;
    }
    const reader = new JobReader(server, ref, job);
    reader.run.update({ workflow: slicedJobOf(job, slicedJobs) });
    if (count > jobs.length)
      reader.run.setDetail('Template', `the latest ${jobs.length} of its ${count} jobs are listed`);
    // A listed job is fetched after loading has finished, so it must not put the loader back into waiting.
    const withoutWaiting = {
      changed: () => reading.changed(),
      caughtUp() {},
      enough: AbortSignal.abort(),
      notice: null,
    };
    if (follows || jobs.length === 1) await readInRounds(reader, reading, follows);
    else reader.list(() => readInRounds(reader, withoutWaiting, false));
  }
}

/** The `Workflow` that the slices of one sliced job share, since they pass or fail together. Null for other jobs. */
function slicedJobOf(job: JsonObject, known: Map<number, Workflow>): Workflow | null {
  const parent = asObject(asObject(job.summary_fields).source_workflow_job);
  const id = asNumber(parent.id);
  if (id === null || (asNumber(job.job_slice_count) ?? 0) < 2) return null;
  const workflow = known.get(id) ?? { name: `AWX sliced job ${id} ${asString(parent.name) ?? ''}`.trim() };
  known.set(id, workflow);
  return workflow;
}
