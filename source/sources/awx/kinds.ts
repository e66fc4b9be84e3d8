/** One kind of thing that AWX runs, or runs from. */
export interface Kind {
  /** The API's `type`. */
  type: string;
  /** Where the API keeps it. */
  collection: string;
  /** What the UIs call it in an address. */
  words: string[];
  label: string;
  /** The list under it: its events, a workflow's nodes or a template's jobs. Null where it runs no playbook. */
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
