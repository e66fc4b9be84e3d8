import { AnsibleOptions } from '../../../util/ansible-options.ts';
import { CUT, shellCommand } from '../../../util/shell.ts';

// An echo is a line on which a shell, a CI job or a person shows an Ansible command, such as
// `+ ansible-playbook site.yml`.

export interface Echo {
  /** The command, including any variables that are set in front of it. */
  text: string;
  /** The playbook's path. Null for an ad-hoc command, or if the path is in a variable. */
  playbook: string | null;
  isCheckMode: boolean;
  /** The command only lists or checks something, as `--syntax-check` does, and so prints no run. */
  runsNothing: boolean;
  /**
   * How the line shows the command. `traced`: after a prompt or a shell's trace mark. `bare`: alone on its line, as
   * make prints it. `mentioned`: in any other text.
   */
  form: 'traced' | 'bare' | 'mentioned';
}

const MOST_CHARACTERS = 4000;

const PLAYBOOK_COMMAND = /\bansible-playbook(?=["']?,?\s.)/;
const AD_HOC_COMMAND = /(?<=^|[$#>+%] |Run )ansible(?=(?: \S+){0,20} -[ma] )/;

/** What a shell or a wrapper prints in front of a command as it starts it. */
const TRACE =
  /^.*(?:(?:^|\s)(?:\++|\S*[$❯]|\S+[#%]|\S*\]>|##\[group\]Run|Executing(?: Ansible)?:) |\[command\]|\[COMMAND=")/;
const BARE = /^(?:cd \S+ && |\w+=\S* )*[\w./~-]*$/;
/** Text after which `ansible-playbook` is only an argument or a value, as in `which ansible-playbook`. */
const MENTION = /(?:^|\s)(?:echo|printf|which|type|grep|man|alias|export|#)\s|=["'][^"']*$/;

const QUOTED = String.raw`(?:"[^"\\]*"|'[^'\\]*')`;
const LIST = new RegExp(String.raw`^${QUOTED}(?:, ${QUOTED})+(?=[\])])`);

export function parseEcho(line: string): Echo | undefined {
  if (!line.includes('ansible') || line.startsWith('<')) return undefined;
  const head = line.slice(0, MOST_CHARACTERS);
  const named = PLAYBOOK_COMMAND.exec(head);
  const start = (named ?? AD_HOC_COMMAND.exec(head))?.index;
  if (start === undefined) return undefined;

  const words = head.slice(start).split(/[\s"'`,[\]]+/);
  const options = new AnsibleOptions(words);
  const playbook = (named && options.operands.find((word) => /^[^@=][^=]*\.ya?ml$/.test(word))) ?? null;
  if (playbook === null && !words.some((word) => /^[-$\\]/.test(word))) return undefined;

  const lead = head.slice(0, start);
  const trace = TRACE.exec(lead)?.[0];
  const isTraced = trace !== undefined && !MENTION.test(lead.slice(trace.length));
  const form = isTraced ? 'traced' : BARE.test(lead) ? 'bare' : 'mentioned';
  const text =
    listedCommand(head.slice(Math.max(0, start - 1))) ??
    head.slice(form === 'mentioned' ? start : (trace?.length ?? 0));
  return {
    text: text + (head === line ? '' : ` ${CUT}`),
    playbook,
    isCheckMode: options.has('check'),
    runsNothing: options.has('syntax-check', 'list-hosts', 'list-tasks', 'list-tags', 'version', 'help'),
    form,
  };
}

/** Reads a command that Python or Ruby printed as a list of words. Null for other text, or a list with escapes. */
function listedCommand(text: string): string | null {
  const list = LIST.exec(text)?.[0];
  return list ? shellCommand(Array.from(list.matchAll(new RegExp(QUOTED, 'g')), ([word]) => word.slice(1, -1))) : null;
}

/** Adds the next line to an echo if it continues the command: after a backslash, or indented in Molecule's box. */
export function continuedEcho(echo: Echo, line: string): Echo | undefined {
  const more = echo.text.endsWith('\\') ? line.trim() : /│ {3}(\S.*)/.exec(line)?.[1];
  if (!more || echo.text.length > MOST_CHARACTERS) return undefined;
  const text = `${echo.text.replace(/ *\\$/, '')} ${more}`;
  return { ...(parseEcho(text) ?? echo), text, form: echo.form };
}
