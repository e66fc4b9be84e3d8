import { detached } from '../../../store/names.ts';
import { CUT, shellCommands, shellWord } from '../../../util/shell.ts';
import {
  afterCommand,
  isAssignment,
  UNTOUCHED_SHELL,
  withVariables,
  type ShellState,
} from '../../../util/shell-state.ts';

const MOST_CHARACTERS = 1000;
const MOST_VARIABLES = 200;

const CHANGE = String.raw`(?:(?:cd|pushd|popd|export|unset|source|\.)(?: |$)|[A-Z_][A-Z\d_]*=).*`;
const TRACED = new RegExp(String.raw`(?:^|\s)(?:\++|\S*[$❯]|\S+[#%]) (${CHANGE})`);
const LISTED = new RegExp(String.raw`^\s*(?:##\[group\]Run )?(${CHANGE})`);
const LISTED_VARIABLE = /^ {2}([A-Z_][A-Z\d_]*): (.*)/;
const MAKE = /^g?make(?:\[\d+\])?: Entering directory [`'](.*)'$/;
const PROMPT = /(?:^|\s)([\w.-]+@[\w.-]+:[~/]\S*|\[[\w.-]+@[\w.-]+ \S+\])[$#%] /;

/** A quick test that rules out most lines before the slower patterns are tried. */
const CLUE = /[+$❯#%] |Entering directory/;

/**
 * Follows the lines between runs that change the folder or a variable, since two runs of one command can then be for
 * different machines. `sh -x` shows `ANSIBLE_INVENTORY=prod ansible-playbook site.yml` on two lines:
 *
 *     + ANSIBLE_INVENTORY=prod
 *     + ansible-playbook site.yml
 */
export class ShellTrace {
  private lasting = UNTOUCHED_SHELL;
  /** The assignments on the latest lines, which may be only for the command that follows them. */
  private assignments: string[] = [];
  private forCommand: string[] = [];

  /** Reads one line. `isListed` is true inside GitHub's listing of a step, which shows its script and variables. */
  read(text: string, isListed: boolean, isAnsibleCommand: boolean): void {
    const before = this.assignments.splice(0);
    if (isAnsibleCommand) this.forCommand = before;
    if (text.length > MOST_CHARACTERS || !(isListed || CLUE.test(text))) return;
    // Each GitHub step starts with a new shell.
    if (text.includes('##[group]Run ')) this.lasting = UNTOUCHED_SHELL;
    const folder = (MAKE.exec(text) ?? PROMPT.exec(text))?.[1];
    if (folder) this.lasting = { ...this.lasting, folder: detached(folder) };
    if (isAnsibleCommand) return;
    const [, name, value] = (isListed && LISTED_VARIABLE.exec(text)) || [];
    const change = name ? `export ${shellWord(`${name}=${value}`)}` : (isListed ? LISTED : TRACED).exec(text)?.[1];
    if (!change) return;
    for (const words of shellCommands(detached(change))) {
      if (words.every(isAssignment)) this.assignments = [...before.slice(-MOST_VARIABLES), ...words];
      else this.lasting = afterCommand(this.lasting, words);
    }
    // Past these limits the state counts as unknown, and an unknown state is never equal to another.
    if (Object.keys(this.lasting.variables).length > MOST_VARIABLES || this.lasting.folder.length > MOST_CHARACTERS)
      this.lasting = { folder: CUT, variables: {} };
  }

  /** The shell's state for a run that starts here, including any variables that were set only for its command. */
  take(): ShellState {
    const assignments = this.forCommand.splice(0);
    return assignments.length > 0 ? withVariables(this.lasting, assignments) : this.lasting;
  }
}
