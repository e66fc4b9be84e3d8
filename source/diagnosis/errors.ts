import { perRevision, type PrintedError } from '../store/run.ts';

/** Only Ansible follows an error with its place in a playbook in these words. */
const namesItsPlace = ({ text }: PrintedError) => /^(?:The error appears to (?:be|have been) in |Origin: )/m.test(text);

const isDoubtful = (error: PrintedError) => error.doubt !== null && !namesItsPlace(error);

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
