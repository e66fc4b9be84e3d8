import type { JsonObject } from '../../util/json-value.ts';
import type { Circumstances } from '../circumstances.ts';

/** The text of a failure that a rule's pattern is matched against. */
export type HintInput =
  /** The message from Ansible or a module, without any command output, where the same words can mean something else. */
  | 'message'
  /** The last real error in the message and in each output. Earlier errors did not stop the script. */
  | 'error'
  /** The whole cause, including output. Use this for a tool that prints its reason far above its last error. */
  | 'cause'
  /** The cause, the loop's item and the command. */
  | 'anywhere'
  /** A command's exit status, as `rc 127`. */
  | 'status';

/** What the rules can see of a failure. */
export interface Failure extends Circumstances {
  /** The text for each value of a rule's `on`. */
  subjects: Record<HintInput, string>;
  /** The result's own fields. An error that Ansible printed by itself has none. */
  data: JsonObject;
}

export interface HintRule {
  /** Links the rule to its test: a task in fixtures/faults/ or a case in test/support/hint-cases/ has this name. */
  name: string;
  on: HintInput;
  /** Logs are untrusted, so limit any gap in the pattern (`.{1,200}`, not `.*`) to keep matching fast. */
  pattern: RegExp;
  /** A second pattern, which must match somewhere in the whole cause. */
  also?: RegExp;
  /** The rule does not apply if this pattern matches anywhere in the cause. */
  unless?: RegExp;
  /** A further condition, which is called only after the patterns have matched. */
  when?: (failure: Failure) => boolean;
  /**
   * What the error usually means, and then what to check or do. Say so if the advice can do harm. The same text is
   * shown in the terminal and in Markdown, so put keywords and commands in backticks and use no other markup. A hint
   * must fit three rows of an 80-column screen, which is about 200 characters.
   */
  hint: string;
}

/**
 * Makes a `when` that requires the last real error to match. A rule with `on: 'cause'` uses it to check that the tool
 * which printed the reason is also the one that failed in the end.
 */
export const lastErrorMatches = (pattern: RegExp) => (failure: Failure) => pattern.test(failure.subjects.error);
