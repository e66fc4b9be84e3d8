import { perRevision, type PrintedError } from '../store/run.ts';

/** Whether an error gives its place in a playbook in Ansible's own wording, which shows that it came from Ansible. */
const namesItsPlace = ({ text }: PrintedError) => /^(?:The error appears to (?:be|have been) in |Origin: )/m.test(text);

const isDoubtful = (error: PrintedError) => error.doubt !== null && !namesItsPlace(error);

/**
 * The errors that fail the run. If the run reached its recap, errors that probably came from another program are left
 * out.
 */
export const fatalErrors = perRevision((run): PrintedError[] =>
  run.errors.filter((error) => {
    if (run.recap === null) return true;
    return error.doubt !== 'quoted' && (error.isFatal || !isDoubtful(error));
  }),
);

/** Caveats about errors that may have come from another program, whether or not they were counted as fatal. */
export const doubtsAboutErrors = perRevision((run): string[] => {
  const counted = new Set(fatalErrors(run));
  return run.errors.flatMap((error) => {
    const where = error.line === null ? 'An error' : `The error at line ${error.line}`;
    if (counted.has(error)) return isDoubtful(error) ? [`${where} may come from a program other than Ansible.`] : [];
    return [
      `${where} seems to come from another program, so it is not counted: ${error.text.slice(0, 200).split('\n')[0]}`,
    ];
  });
});
