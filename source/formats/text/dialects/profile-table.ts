import type { Run } from '../../../store/run.ts';
import type { Task } from '../../../store/task.ts';
import { groupBy } from '../../../util/group-by.ts';
import type { Dialect } from './dialect.ts';

const RULE = /={79}$/;
const ROW = /^(.{1,1000}?) -+ (\d+\.\d\d)s$/;

/** The table that profile_tasks prints after the recap. With `summary_only`, a run has no other task durations. */
export const profileTable: Dialect = {
  signature: RULE,

  start(sink) {
    let named: { run: Run; tasks: Map<string | null, Task[]> } | undefined;

    function setDuration(run: Run, name: string, seconds: number): void {
      if (!run.recap) return;
      if (named?.run !== run) named = { run, tasks: groupBy(run.tasks(), (task) => task.name) };
      // The table is sorted by duration, so it cannot tell apart tasks that have the same name.
      const [task, ...namesakes] = named.tasks.get(name) ?? [];
      if (task?.duration === null && namesakes.length === 0 && !task.play.isFree) task.update({ duration: seconds });
    }

    return {
      read(line) {
        const [, name, seconds] = (line.text.endsWith('s') && ROW.exec(line.text)) || [];
        if (name === undefined) return false;
        sink.emit({ kind: 'note', write: (run) => setDuration(run, name, Number(seconds)) }, line);
        sink.emit({ kind: 'chatter' }, line);
        return true;
      },
    };
  },
};
