import { mappingsIn, textsIn, type Mapping, type Yaml } from './yaml.ts';

/** A task as it is written in a YAML file, without anything that it inherits. */
export interface WrittenTask {
  path: string;
  name: string | null;
  /** The keys of the task's mapping. One of them is the module. */
  keys: string[];
  line: number;
  lastLine: number;
  isInHandlers: boolean;
  /** The name of the play that the task is written in. Null in a file that has only tasks. */
  play: string | null;
}

const PLAY_SECTIONS = ['pre_tasks', 'tasks', 'post_tasks', 'handlers'];
const BLOCK_SECTIONS = ['block', 'rescue', 'always'];

/** A play's name as Ansible shows it. A play with no `name` is named after its hosts. */
export const nameOfPlay = (play: Mapping): string => play.text('name') ?? textsIn(play.get('hosts')).join(',');

export const importedPlaybook = (entry: Mapping): string | null =>
  entry.text('import_playbook') ?? entry.text('ansible.builtin.import_playbook');

export function tasksIn(root: Yaml, path: string): WrittenTask[] {
  const tasks: WrittenTask[] = [];
  // A YAML alias can repeat a task that is written only once.
  const seen = new Set<Mapping>();
  const addTask = (task: Mapping, play: string | null, isInHandlers: boolean): void => {
    if (seen.has(task)) return;
    seen.add(task);
    const inner = BLOCK_SECTIONS.flatMap((section) => mappingsIn(task.get(section)));
    for (const each of inner) addTask(each, play, isInHandlers);
    const { keys, line, lastLine } = task;
    if (inner.length === 0) tasks.push({ path, name: task.text('name'), keys, line, lastLine, isInHandlers, play });
  };

  for (const entry of mappingsIn(root)) {
    if (importedPlaybook(entry) !== null) continue;
    if (!entry.fields.has('hosts')) addTask(entry, null, false);
    else
      for (const section of PLAY_SECTIONS)
        for (const task of mappingsIn(entry.get(section))) addTask(task, nameOfPlay(entry), section === 'handlers');
  }
  return tasks;
}
