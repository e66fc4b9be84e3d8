import type { JsonObject } from '../../util/json-value.ts';
import type { Circumstances } from '../circumstances.ts';

/** What a rule is tried on. */
export type HintInput =
  /** The words of Ansible or of a module. A command's output can quote the same words and mean something else. */
  | 'message'
  /** The last real error of the message, and that of any output. An error further up is one that a script got over. */
  | 'error'
  /** The whole cause, with any output. It is for a tool that gives its reason far above its last error. */
  | 'cause'
  /** The cause, the loop's item and the command. */
  | 'anywhere'
  /** A command's exit status, as `rc 127`. */
  | 'status';

export interface Failure extends Circumstances {
  subjects: Record<HintInput, string>;
  /** The result's own fields. An error that Ansible printed by itself has none. */
  data: JsonObject;
}

export interface HintRule {
  name: string;
  on: HintInput;
  /** The text is untrusted, so a gap between the pattern's words needs a bound. */
  pattern: RegExp;
  /** Words that must stand somewhere in the cause too, and words that give the pattern another meaning. */
  also?: RegExp;
  unless?: RegExp;
  /** Asked only once the patterns have matched. */
  when?: (failure: Failure) => boolean;
  /** What the error usually means, and what to try. It is plain text that is also valid as Markdown. */
  hint: string;
}

/** For a rule on the whole cause: the last real error must come from the same tool. */
export const endsIn = (lastWords: RegExp) => (failure: Failure) => lastWords.test(failure.subjects.error);
