/** A kind of job or template in AWX. */
export interface Kind {
  /** The API's `type`. */
  type: string;
  /** The name of the API's collection, such as `jobs` in /api/v2/jobs/42/. */
  collection: string;
  /** The words that the web UIs use for this kind in their addresses. */
  words: string[];
  label: string;
  /** The API's sub-list with a job's events, a workflow's nodes or a template's jobs. Null if no playbook is run. */
  list: string | null;
}

const kind = (type: string, words: string[], label: string, list: string | null): Kind => ({
  type,
  collection: `${type}s`,
  words,
  label,
  list,
});

export const JOB = kind('job', ['playbook'], 'job', 'job_events');
export const WORKFLOW = kind('workflow_job', ['workflow'], 'workflow', 'workflow_nodes');
export const TEMPLATE = kind('job_template', ['job_template', 'job-template'], 'template', 'jobs');
export const WORKFLOW_TEMPLATE = kind(
  'workflow_job_template',
  ['workflow_job_template', 'workflow-job-template'],
  'workflow template',
  'workflow_jobs',
);

export const KINDS: readonly Kind[] = [
  JOB,
  WORKFLOW,
  TEMPLATE,
  WORKFLOW_TEMPLATE,
  kind('ad_hoc_command', ['command'], 'ad-hoc command', 'events'),
  kind('project_update', ['project'], 'project update', 'events'),
  kind('inventory_update', ['inventory'], 'inventory update', null),
  kind('system_job', ['management', 'system'], 'management job', null),
  kind('workflow_approval', [], 'approval', null),
];

export const kindOfType = (type: unknown): Kind | undefined => KINDS.find((each) => each.type === type);
