// Parses the arguments of ansible-playbook or ansible as their own parser, Python's argparse, does. Short options can
// be joined (`-vi prod`, `-iprod`), long ones can be abbreviated (`--inv=prod`), and options can follow the playbook.

/** Each row is one option's spellings, its usual name first. A closing `=` marks an option that takes a value. */
const COMMON = `
  inventory inventory-file i =
  limit l =
  extra-vars e =
  forks f =
  module-path M =
  user u =
  connection c =
  timeout T =
  private-key key-file =
  ssh-common-args =
  ssh-extra-args =
  sftp-extra-args =
  scp-extra-args =
  connection-password-file conn-pass-file =
  become-method =
  become-user =
  become-password-file become-pass-file =
  sudo-user U =
  su-user R =
  vault-id =
  vault-password-file vault-pass-file =
  verbose v
  check C
  diff D
  become b
  ask-pass k
  ask-become-pass K
  ask-vault-password ask-vault-pass J
  flush-cache
  syntax-check
  list-hosts
  version
  help h`;

const OF_PLAYBOOK = `
  tags t =
  skip-tags =
  start-at-task =
  step
  force-handlers
  list-tasks
  list-tags`;

const OF_AD_HOC = `
  module-name m =
  args a =
  background B =
  poll P =
  tree t =
  playbook-dir =
  task-timeout =
  one-line o`;

interface Definition {
  name: string;
  spellings: string[];
  takesValue: boolean;
}

export interface AnsibleOption {
  /** The usual long name without its dashes, or what was written if Ansible has no such option. */
  name: string;
  value: string | null;
  /** The indexes of the option's first and last word in the command. A value is always at the end of the last word. */
  first: number;
  last: number;
  /** Whether other options share this option's first word, as in `-vl web`. */
  isJoined: boolean;
}

export class AnsibleOptions {
  readonly all: AnsibleOption[] = [];
  /** The playbooks, or an ad-hoc command's host pattern. */
  readonly operands: string[] = [];
  private readonly definitions: Definition[];

  /** `words` is the whole command, starting with the program. */
  constructor(private readonly words: readonly string[]) {
    this.definitions = definitionsIn(COMMON + (words[0]?.includes('ansible-playbook') ? OF_PLAYBOOK : OF_AD_HOC));
    for (let index = 1; index < words.length; index++) {
      const word = words[index] ?? '';
      if (word === '--') {
        this.operands.push(...words.slice(index + 1));
        break;
      }
      if (word.startsWith('--')) index = this.readLong(word, index);
      else if (/^-./.test(word)) index = this.readShort(word, index);
      else this.operands.push(word);
    }
  }

  has(...names: string[]): boolean {
    return this.all.some(({ name }) => names.includes(name));
  }

  valuesOf(name: string): string[] {
    return this.all.flatMap((option) => (option.name === name ? (option.value ?? []) : []));
  }

  private readLong(word: string, index: number): number {
    const [, written = '', value] = /^--([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    const startingSo = this.definitions.filter(({ spellings }) => spellings.some((each) => each.startsWith(written)));
    const exact = written.length > 1 && startingSo.find(({ spellings }) => spellings.includes(written));
    return this.add(exact || (startingSo.length === 1 && startingSo[0]) || written, value, index, false);
  }

  private readShort(word: string, index: number): number {
    for (let at = 1; at < word.length; at++) {
      const letter = word.charAt(at);
      const definition = this.definitions.find(({ spellings }) => spellings.includes(letter));
      const rest = word.slice(at + 1);
      if (definition?.takesValue) return this.add(definition, rest ? rest.replace(/^=/, '') : undefined, index, at > 1);
      this.add(definition ?? letter, undefined, index, word.length > 2);
    }
    return index;
  }

  /** Adds an option, and returns the index of its last word. */
  private add(option: Definition | string, attached: string | undefined, first: number, isJoined: boolean): number {
    const { name, takesValue } = typeof option === 'string' ? { name: option, takesValue: false } : option;
    const last = takesValue && attached === undefined ? first + 1 : first;
    this.all.push({ name, value: (last > first ? this.words[last] : attached) ?? null, first, last, isJoined });
    return last;
  }
}

const definitionsIn = (table: string): Definition[] =>
  table
    .trim()
    .split(/\n\s*/)
    .map((row) => {
      const spellings = row.replace(/ =$/, '').split(' ');
      return { name: spellings[0] ?? '', spellings, takesValue: row.endsWith('=') };
    });

/** Whether a word names the program `ansible` or `ansible-playbook`, with or without a path. */
export const isAnsibleProgram = (word: string): boolean => /^(?:[^\s=]*\/)?ansible(?:-playbook[\d.-]*)?$/.test(word);
