import { perRevision, type PrintedError } from '../store/run.ts';
import type { Task } from '../store/task.ts';

/** Enough of an error's first line to know it again in a failure's cause. */
const RECOGNISED_CHARACTERS = 40;

/** Each failure looks at this many errors from each end of the run's list, so that many of both cannot take for ever. */
const SEARCHED_ERRORS = 100;

/** From 2.19 this block stands in front of a task's failure, also one that is then ignored or rescued. */
export const isTaskError = ({ text }: Pick<PrintedError, 'text'>): boolean => text.startsWith('Task failed');

/** Only Ansible follows an error with its place in a playbook in these words. */
const namesItsPlace = ({ text }: PrintedError) => /^(?:The error appears to (?:be|have been) in |Origin: )/m.test(text);

const isDoubtful = (error: PrintedError) => error.doubt !== null && !namesItsPlace(error);

/** A failure accounts for the error blocks that were printed for it. One that no failure accounts for stays in the run. */
export function accountForErrors(task: Task, cause: string): void {
  const isAccountedFor = (error: PrintedError) => {
    if (error.isFatal) return false;
    const isSameTask = error.task === task || (error.task === null && isTaskError(error));
    // Standard error can overtake the task's banner, and then only the words tie the two together.
    const opening = error.text.slice(0, RECOGNISED_CHARACTERS).split('\n')[0] ?? '';
    return isSameTask || cause.includes(opening);
  };
  for (let isFinding = task.run.errors.length > 0; isFinding;) {
    const found = atEitherEnd(task.run.errors).filter(isAccountedFor);
    for (const error of found.toReversed()) task.run.removeError(error);
    isFinding = found.length > 0;
  }
}

/** A failure's errors are the latest ones, or the earliest where all were printed ahead of a JSON document. */
function atEitherEnd(errors: readonly PrintedError[]): readonly PrintedError[] {
  if (errors.length <= 2 * SEARCHED_ERRORS) return errors;
  return [...errors.slice(0, SEARCHED_ERRORS), ...errors.slice(-SEARCHED_ERRORS)];
}

/** The errors that fail the run. A recap overrules only one that was probably never Ansible's. */
export const fatalErrors = perRevision((run): PrintedError[] =>
  run.errors.filter((error) => {
    if (run.recap === null) return true;
    return error.doubt !== 'quoted' && (error.isFatal || !isDoubtful(error));
  }),
);

/** What the user should know of errors that may be another program's, whether or not they were counted. */
export const doubtsAboutErrors = perRevision((run): string[] => {
  const counted = new Set(fatalErrors(run));
  return run.errors.flatMap((error) => {
    const where = error.line === null ? 'An error' : `The error at line ${error.line}`;
    if (counted.has(error)) return isDoubtful(error) ? [`${where} may be another program's.`] : [];
    return [`${where} is taken to be another program's: ${error.text.slice(0, 200).split('\n')[0]}`];
  });
});
