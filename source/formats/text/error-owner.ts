import { isTaskError } from '../../ingest/failures.ts';
import type { PrintedError, Run } from '../../store/run.ts';
import type { RunPosition } from '../format.ts';
import { soundsLikeAnsible } from './body-blocks.ts';

// Whose an error is: the open run's, that of a run which starts with it, or another program's.

/** An error as it is first seen. `isQuoted`: it stands where a command's raw output does. */
export interface SeenError {
  text: string;
  isFatal: boolean;
  isQuoted: boolean;
  isCrash?: true;
}

/** What stands around an error in its process's output. */
export interface ErrorContext {
  /** The run, in text or in JSON, that has started and has no recap yet. */
  open: RunPosition | null;
  /** The latest run in text, if it is over. */
  finished: Run | null;
  /** A command or a banner has just announced another run. */
  isAnnounced: boolean;
  isInLogPathFile: boolean;
  hasPrefixOfRun: boolean;
  hasSeenRun: boolean;
  /** All that came before it is other programs' output. */
  isAmidOtherOutput: boolean;
}

/** With no `position` it starts a run. Null for an error that is another program's, and belongs to no run. */
export function ownerOf(
  seen: SeenError,
  context: ErrorContext,
): { position: RunPosition | null; doubt: PrintedError['doubt'] } | null {
  const isSurelyAnsible = context.isInLogPathFile || context.isAnnounced || isTaskError(seen) || Boolean(seen.isCrash);
  const position = context.isAnnounced ? null : (context.open ?? finishedRunAround(seen, context));
  if (!position && !isSurelyAnsible && context.isAmidOtherOutput && !soundsLikeAnsible(seen.text)) return null;
  const isTied = position ? context.hasPrefixOfRun : !context.hasSeenRun && soundsLikeAnsible(seen.text);
  return { position, doubt: seen.isQuoted ? 'quoted' : isSurelyAnsible || isTied ? null : 'foreign' };
}

/** Many loggers write "[ERROR]:", so after a run it takes that run's own prefix for one to start another. */
function finishedRunAround(
  seen: SeenError,
  { finished, isInLogPathFile, hasPrefixOfRun }: ErrorContext,
): RunPosition | null {
  const isForeign = !seen.isFatal && !isTaskError(seen) && !isInLogPathFile && !hasPrefixOfRun;
  return finished && isForeign ? { run: finished, task: null } : null;
}

/** Only its prefix speaks against its being Ansible's, and that may be damage. */
export const mayBeMisjudged = ({ doubt, isFatal, text }: PrintedError): boolean =>
  doubt === 'foreign' && !isFatal && soundsLikeAnsible(text);

/** ansible-vault writes to the log_path file too. It ends a failed decryption with "for FILE", and a playbook does not. */
export const isVaultCommandError = (text: string): boolean =>
  /^(?:Decryption failed \(.*\).* for \S|[Ii]nput is (?:not vault encrypted data.* for \S|already encrypted$)|Unable to read source file \(|\S+ exists, please use 'edit' instead|not a tty, editor cannot|Passwords do not match|A (?:new )?vault password is required to use Ansible's Vault|Unable to execute the command "|The vault-ids .* are available to encrypt|The plaintext provided from the (?:prompt|command line)|stdin was empty, not encrypting)/.test(
    text.slice(0, 1000),
  );
