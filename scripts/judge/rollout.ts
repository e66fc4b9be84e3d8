// Generates a rollout for checking `--resume`: a random playbook, with a copy in which its failures are repaired. Its
// tasks report a change only the first time, so an ordinary second run does not notify their handlers again.
import type { Random } from '../random.ts';
import { generateProject, type Project } from './playbook.ts';

type Fields = Record<string, unknown>;

const SECTIONS = ['pre_tasks', 'tasks', 'post_tasks', 'block', 'rescue', 'always'];

/** Returns `tasks` and every task list nested in it, such as a block's `rescue`. Lists of handlers are left out. */
function listsIn(tasks: Fields[]): Fields[][] {
  const inner = tasks.flatMap((task) => SECTIONS.flatMap((key) => (task[key] ? listsIn(task[key] as Fields[]) : [])));
  return [tasks, ...inner];
}

const isHandlersFile = (path: string) => path.includes('/handlers/');

const taskLists = ({ files }: Project): Fields[][] =>
  Object.entries(files).flatMap(([path, content]) =>
    path === 'hosts.yml' || isHandlersFile(path) ? [] : listsIn(content as Fields[]),
  );

const handlersIn = ({ files }: Project): Fields[] => [
  ...(files['site.yml'] as Fields[]).flatMap(({ handlers }) => handlers as Fields[]),
  ...Object.entries(files).flatMap(([path, content]) => (isHandlersFile(path) ? (content as Fields[]) : [])),
];

const isBroken = ({ fail, debug, ignore_errors: isIgnored }: Fields) =>
  !isIgnored && (fail !== undefined || (debug as Fields | undefined)?.msg === '{{ nope }}');

/** Makes a task use the action plugin in fixtures/judge/action_plugins, which reports a change only the first time. */
function changeOnce(task: Fields): void {
  delete task.debug;
  delete task.changed_when;
  task.change_once = null;
}

export function generateRollout(random: Random): { broken: Project; repaired: Project } {
  const broken = generateProject(random, { handlers: 100, changes: 90 });
  let followUps = 0;
  for (const tasks of taskLists(broken))
    for (const task of tasks.filter((each) => each.changed_when && !each.fail && !isBroken(each))) {
      changeOnce(task);
      if (!random.chance(20)) continue;
      task.register = `result_${++followUps}`;
      tasks.push({ name: `follow up ${followUps}`, debug: { msg: 'fine' }, when: `result_${followUps} is changed` });
    }
  return { broken, repaired: repair(structuredClone(broken)) };
}

/**
 * Replaces the failing tasks, adds the missing includes and makes every host reachable. A repaired task has a different
 * number of lines, so this also tests that `--resume` recognises tasks that have moved within their file.
 */
function repair(project: Project): Project {
  const { files, settings } = project;
  const tasks = taskLists(project).flat();
  for (const task of [...tasks, ...handlersIn(project)].filter(isBroken)) {
    delete task.fail;
    task.debug = { msg: 'repaired', verbosity: 0 };
    if (task.changed_when && tasks.includes(task)) changeOnce(task);
  }
  const roles = settings.some((line) => line.startsWith('roles_path')) ? '.vendor' : 'roles';
  for (const { include_tasks: file, include_role: role } of tasks) {
    const target = /include_\d+/.exec(JSON.stringify(file ?? role ?? ''))?.[0];
    const path = role ? `${roles}/${target}/tasks/main.yml` : `${target}.yml`;
    if (target) files[path] ??= [{ name: `restored ${target}`, debug: { msg: 'fine' } }];
  }
  const { hosts } = (files['hosts.yml'] as { all: { hosts: Record<string, Fields> } }).all;
  for (const variables of Object.values(hosts)) variables.ansible_connection = 'local';
  return project;
}
