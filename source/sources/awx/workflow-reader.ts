import type { Workflow } from '../../store/origin.ts';
import type { Run } from '../../store/run.ts';
import { asNumber, asObject, asString, type JsonObject } from '../../util/json-value.ts';
import type { UserError } from '../../util/limits.ts';
import { alreadyShow } from '../../ingest/run-so-far.ts';
import { asFault } from '../http/faults.ts';
import type { Ref } from './api.ts';
import { JobReader, type Polled, type Server } from './job-reader.ts';
import { JOB, kindOfType, WORKFLOW } from './kinds.ts';
import { listedStatus, isUnderWay } from '../../formats/awx/status.ts';

/** A job that a node has started, with the summary that the node has of it. */
interface Child {
  ref: Ref;
  job: JsonObject;
}

/** Reads a workflow or a sliced job, and makes a run of each job that it has started. */
export class WorkflowReader implements Polled {
  private readonly workflow: Workflow;
  private readonly readers = new Map<number, JobReader>();
  private readonly faults = new Map<JobReader, UserError>();
  private readonly finished = new Set<JobReader>();
  /** The jobs that run no playbook, such as approvals and inventory updates. */
  private others: Child[] = [];

  constructor(
    private readonly server: Server,
    private readonly ref: Ref,
    private job: JsonObject,
  ) {
    const label = job.is_sliced_job === true ? 'sliced job' : 'workflow';
    this.workflow = { name: `AWX ${label} ${ref.id} ${asString(job.name) ?? ''}`.trim() };
  }

  async poll(): ReturnType<Polled['poll']> {
    this.job = await this.server.api.job(this.ref);
    const children = (await this.childrenOf(this.ref, new Set())).sort((a, b) => a.ref.id - b.ref.id);
    this.others = children.filter(({ ref }) => ref.kind.list === null);
    const states = [];
    for (const child of children) if (child.ref.kind.list !== null) states.push(await this.pollChild(child));
    if (isUnderWay(this.job) || states.includes('running')) return 'running';
    return states.includes('settling') ? 'settling' : 'over';
  }

  finish(fault?: UserError): void {
    for (const reader of this.readers.values())
      if (!this.finished.has(reader)) reader.finish(this.faults.get(reader) ?? fault);
    const runs = [...this.readers.values()].map(({ run }) => run);
    // A job that did not pass gets an empty run, so that the user sees it even though it has no playbook.
    for (const child of this.others) if (listedStatus(child.job) !== 'ok') runs.push(this.addEmptyRun(child));
    const status = fault ? 'incomplete' : listedStatus(this.job);
    const isExplained = status === 'ok' || alreadyShow(runs, status);
    if (!isExplained) runs.push(this.addEmptyRun({ ref: this.ref, job: this.job }, fault));

    const describe = ({ ref, job }: Child) => `${ref.kind.label} ${asString(job.name)} (${asString(job.status)})`;
    for (const run of runs) {
      run.setDetail('Workflow status', asString(this.job.status) ?? '');
      if (this.others.length > 0) run.setDetail('Nodes with no playbook', this.others.map(describe).join('\n'));
    }
  }

  /** Polls one job. If that job cannot be read, the error goes to its own run and the other jobs are still read. */
  private async pollChild(child: Child): ReturnType<Polled['poll']> {
    const reader = this.readers.get(child.ref.id) ?? this.addReader(child);
    this.readers.set(child.ref.id, reader);
    if (this.finished.has(reader)) return 'over';
    try {
      const state = await reader.poll();
      this.faults.delete(reader);
      if (state === 'over') {
        reader.finish();
        this.finished.add(reader);
      }
      return state;
    } catch (error) {
      this.faults.set(reader, asFault(error));
      return 'over';
    }
  }

  private addReader({ ref, job }: Child): JobReader {
    const reader = new JobReader(this.server, ref, job);
    reader.run.update({ workflow: this.workflow });
    return reader;
  }

  private addEmptyRun(child: Child, fault?: UserError): Run {
    const reader = this.addReader(child);
    reader.finish(fault);
    const { ref, job } = child;
    reader.run.addCaveat(`AWX gives the ${ref.kind.label} "${asString(job.name)}" the status ${asString(job.status)}.`);
    return reader.run;
  }

  /** The jobs that a workflow has started, including those of workflows nested in it. */
  private async childrenOf(workflow: Ref, seen: Set<number>): Promise<Child[]> {
    seen.add(workflow.id);
    const children = [];
    for (const node of await this.server.api.nodes(workflow)) {
      const job = asObject(asObject(node.summary_fields).job);
      const id = asNumber(node.job);
      if (id === null || seen.has(id)) continue;
      const ref = { kind: kindOfType(job.type) ?? JOB, id };
      children.push(...(ref.kind === WORKFLOW ? await this.childrenOf(ref, seen) : [{ ref, job }]));
    }
    return children;
  }
}
