import { isTaskError } from '../../ingest/failures.ts';
import type { PrintedError, Run } from '../../store/run.ts';
import type { RunPosition } from '../format.ts';
import { soundsLikeAnsible } from './body-blocks.ts';

// Decides whether an error belongs to the open run, starts a new run, or comes from another program.

/** The first line of an error. `isQuoted` is true if it directly follows a command's raw output. */
export interface SeenError {
  text: string;
  isFatal: boolean;
  isQuoted: boolean;
  isCrash?: true;
}

/** What the error's process had printed before the error. */
export interface ErrorContext {
  /** The run, in text or in JSON, that has started and has no recap yet. */
  open: RunPosition | null;
  /** The latest run that was read from text, if that run is over. */
  finished: Run | null;
  /** A command or a banner has just shown that another run is about to start. */
  isAnnounced: boolean;
  isInLogPathFile: boolean;
  hasPrefixOfRun: boolean;
  hasSeenRun: boolean;
  /** Everything before the error was the output of other programs. */
  isAmidOtherOutput: boolean;
}

/**
 * Finds the run that an error belongs to. A null `position` means that the error starts a new run. Returns null for
 * another program's error, which belongs to no run.
 */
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

/**
 * The finished run that keeps an error which is probably not Ansible's. Many loggers print "[ERROR]:", so after a run
 * such a line starts a new run only with more proof, such as having the same prefix as that run.
 */
function finishedRunAround(
  seen: SeenError,
  { finished, isInLogPathFile, hasPrefixOfRun }: ErrorContext,
): RunPosition | null {
  const isForeign = !seen.isFatal && !isTaskError(seen) && !isInLogPathFile && !hasPrefixOfRun;
  return finished && isForeign ? { run: finished, task: null } : null;
}

/** Whether an error sounds like Ansible's and was called foreign only for its prefix, which may be damaged. */
export const mayBeMisjudged = ({ doubt, isFatal, text }: PrintedError): boolean =>
  doubt === 'foreign' && !isFatal && soundsLikeAnsible(text);

/**
 * Whether an error comes from ansible-vault, which also writes to the log_path file. Its message for a failed
 * decryption ends in "for FILE", and a playbook's does not.
 */
export const isVaultCommandError = (text: string): boolean =>
  /^(?:Decryption failed \(.*\).* for \S|[Ii]nput is (?:not vault encrypted data.* for \S|already encrypted$)|Unable to read source file \(|\S+ exists, please use 'edit' instead|not a tty, editor cannot|Passwords do not match|A (?:new )?vault password is required to use Ansible's Vault|Unable to execute the command "|The vault-ids .* are available to encrypt|The plaintext provided from the (?:prompt|command line)|stdin was empty, not encrypting)/.test(
    text.slice(0, 1000),
  );
