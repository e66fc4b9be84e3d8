import { setImmediate as nextTurn } from 'node:timers/promises';
import { Composer, isMap, isScalar, isSeq, Lexer, LineCounter, Parser, type CST, type YAMLMap } from 'yaml';
import { isDeepYaml } from '../../util/yaml.ts';

/** A task as a file has it. */
export interface WrittenTask {
  name: string | null;
  /** Its module is one of these. */
  keys: string[];
  line: number;
  lastLine: number;
  isInHandlers: boolean;
  /** The name of the play that it stands in. Null in a file of tasks. */
  play: string | null;
}

/** What one YAML file holds for Ansible to run. */
export interface Contents {
  tasks: WrittenTask[];
}

const PLAY_SECTIONS = ['pre_tasks', 'tasks', 'post_tasks', 'handlers'];
const BLOCK_SECTIONS = ['block', 'rescue', 'always'];

/** A large file is parsed a few milliseconds at a time, so that keys are answered meanwhile. */
const LEXEMES_PER_TURN = 2000;

/** Aliases are never expanded. A file with a syntax error gives what could be made out of it. */
export async function parseContents(text: string): Promise<Contents> {
  const contents: Contents = { tasks: [] };
  if (isDeepYaml(text)) return contents;
  const lines = new LineCounter();
  lines.addNewLine(0);
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (++count % LEXEMES_PER_TURN === 0) await nextTurn();
  }
  const [document] = new Composer({ schema: 'failsafe', uniqueKeys: false }).compose([...tokens, ...parser.end()]);

  const addTask = (map: YAMLMap, play: string | null, isInHandlers: boolean): void => {
    const inner = BLOCK_SECTIONS.flatMap((section) => mapsIn(map.get(section)));
    for (const each of inner) addTask(each, play, isInHandlers);
    if (inner.length > 0) return;
    const [start = 0, end = 0] = map.range ?? [];
    contents.tasks.push({
      name: textOf(map.get('name')),
      keys: map.items.map(({ key }) => textOf(key) ?? ''),
      line: lines.linePos(start).line,
      lastLine: lines.linePos(start + text.slice(start, end).trimEnd().length - 1).line,
      isInHandlers,
      play,
    });
  };

  for (const map of mapsIn(document?.contents)) {
    if (map.has('import_playbook') || map.has('ansible.builtin.import_playbook')) continue;
    if (!map.has('hosts')) addTask(map, null, false);
    else {
      // Ansible names a play with no name after its hosts.
      const name = textOf(map.get('name')) ?? hostsOf(map.get('hosts'));
      for (const section of PLAY_SECTIONS)
        for (const task of mapsIn(map.get(section))) addTask(task, name, section === 'handlers');
    }
  }
  return contents;
}

const mapsIn = (node: unknown): YAMLMap[] => (isSeq(node) ? node.items.filter((item) => isMap(item)) : []);

const hostsOf = (node: unknown) => (isSeq(node) ? node.items : [node]).map(textOf).join(',');

function textOf(node: unknown): string | null {
  const value = isScalar(node) ? node.value : node;
  return (typeof value === 'string' && value.trim()) || null;
}
