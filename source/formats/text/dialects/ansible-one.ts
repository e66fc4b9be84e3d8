import { asObject, type JsonObject } from '../../../util/json-value.ts';
import { tryParseJson } from '../../../util/json.ts';
import { parseBanner } from '../banner.ts';
import type { Line } from '../line.ts';
import { banner, type Banner, type Message, type ResultLine } from '../messages.ts';
import { salvage } from '../pastes/salvage.ts';
import { opensYaml, parseAdHocLine, parseResultLine, splitItem } from '../result-line.ts';
import type { MessageSink, Dialect, Translator } from './dialect.ts';

const BANNER = /TASK: \[|NOTIFIED: \[|GATHERING FACTS(?: \*|$)/;
const FAILURE = /(?:failed|fatal): \[[^\]]{1,300}\] => /;
const AD_HOC = /\S{1,255} \| (?:success (?:>>|\| rc=)|FAILED (?:>>|=>|\| rc=))/;
const ABORT = /FATAL: (?:no hosts matched or )?all hosts have already failed/;
/** Many programs print "ERROR:", so outside a play only these known messages count as Ansible's. */
const ERROR =
  /ERROR: (?:Syntax Error while loading YAML|the playbook: |cannot find role in |\S+ is not a legal parameter)/;

/** Ansible 1.x takes these fields out of a failure's JSON, and prints them raw below it. */
const FIELD = /^(stderr|stdout|msg|invalid output was): /;

const startsWith = (pattern: RegExp, text: string) => text.search(pattern) === 0;

/** The output of Ansible 1.x, which had no stdout callbacks. */
export const ansibleOne: Dialect = {
  signature: new RegExp([BANNER, FAILURE, ABORT, ERROR].map(({ source }) => source).join('|')),
  hostSignature: AD_HOC,
  clue: /TASK: |NOTIFIED: |GATHERING|FATAL: |ERROR: |\] => |\| (?:success|FAILED) /,
  start: (sink) => new AnsibleOneTranslator(sink),
  // With cowsay, Ansible 1.x prints the task's name without brackets.
  bannerOfCow: (words) => parseOwnBanner(words.replace(/^(TASK|NOTIFIED): (.*)/, '$1: [$2]')),
};

function parseOwnBanner(text: string): Banner | undefined {
  if (!startsWith(BANNER, text)) return undefined;
  if (text.startsWith('GATHERING')) return banner('task', 'Gathering Facts');
  return parseBanner(text.replace(/^TASK:/, 'TASK').replace(/^NOTIFIED:/, 'RUNNING HANDLER'));
}

class AnsibleOneTranslator implements Translator {
  private isInPlay = false;
  /**
   * What is being printed below the latest failure, or null if that failure is over. An empty line ends a message, but
   * not a command's output.
   */
  private below: 'nothing' | 'message' | 'output' | null = null;
  private unreachableHost: string | null = null;

  constructor(private readonly sink: MessageSink) {}

  read(line: Line): boolean {
    if (line.text === '') {
      if (this.below === 'message') this.below = 'nothing';
      return false;
    }
    if (line.text.startsWith('PLAY RECAP')) this.isInPlay = false;
    const message = this.isMore(line) ? ({ kind: 'more' } as const) : this.translate(line.text);
    if (message) this.sink.emit(message, line);
    return message !== undefined;
  }

  private isMore(line: Line): boolean {
    if (this.below === null) return false;
    const field = FIELD.exec(line.text)?.[1];
    if (field) this.below = field === 'msg' ? 'message' : 'output';
    else if (this.below === 'nothing' || line.place === 'first' || this.sink.endsFreeText(line)) this.below = null;
    return this.below !== null;
  }

  private translate(text: string): Message | undefined {
    const own = parseOwnBanner(text);
    if (own) {
      [this.isInPlay, this.unreachableHost] = [true, null];
      return own;
    }
    if (startsWith(FAILURE, text)) return this.failure(text);
    if (startsWith(AD_HOC, text)) return adHoc(text);
    if (startsWith(ABORT, text)) return banner('abort');
    const isError = startsWith(ERROR, text) || (this.isInPlay && text.startsWith('ERROR: '));
    return isError ? { kind: 'error', text: text.slice('ERROR: '.length), isFatal: true } : undefined;
  }

  private failure(text: string): Message | undefined {
    const parts = partsOf(text);
    if (!parts) return undefined;
    const { result, label, body } = parts;
    // Ansible 2.0 prints such lines too, with a complete body that may span lines. The default grammar reads those.
    if (body === '{' || opensYaml(body)) return undefined;
    // A host with an undefined variable counts as unreachable too, as it does in the recap of Ansible 1.x.
    const isUnreachable = text.startsWith('fatal') && !body.startsWith('{"');
    this.below = isUnreachable || body.includes('"parsed": false') ? 'message' : 'nothing';
    // An error in a template is printed a second time, inside a list of results.
    if (isUnreachable && result.host === this.unreachableHost) return { kind: 'chatter' };
    if (isUnreachable) this.unreachableHost = result.host;
    return { ...result, status: isUnreachable ? 'unreachable' : 'failed', item: null, label, form: { parse } };
  }
}

function partsOf(text: string): { result: ResultLine; label?: string; body: string } | undefined {
  const result = parseResultLine(text);
  if (!result) return undefined;
  if (result.item === null) return { result, body: result.body ?? '' };
  const item = splitItem(result.item, 'failed');
  return item?.body ? { result, label: item.label, body: item.body } : undefined;
}

function adHoc(text: string): Message | undefined {
  const modern = text.replace(' | success ', ' | SUCCESS ').replace(/^(\S+ \| [A-Z]+) >>/, '$1 =>');
  const message = parseAdHocLine(modern);
  // Ansible 1.x prints `FAILED >>` for a host that failed, and `FAILED =>` for one that was unreachable.
  return message && /^\S+ \| FAILED =>(?! \{$| \{")/.test(text) ? { ...message, status: 'unreachable' } : message;
}

function parse(text: string): JsonObject {
  const [first = '', ...below] = text.split('\n');
  const body = partsOf(first.trimEnd())?.body ?? '';
  const isJson = body.startsWith('{"') || body === '{}';
  const data = isJson ? asObject(tryParseJson(body) ?? salvage(body)) : { msg: messageIn(body) };
  const fields = new Map<string, string[]>();
  let lines: string[] = [];
  // Text with no label is the rest of a message, or the output of a module that crashed.
  if (isJson) fields.set('module_stdout', lines);
  else fields.set('msg', (lines = [messageIn(body)]));
  for (const line of below) {
    const [head, name = ''] = FIELD.exec(line) ?? [];
    const key = name === 'invalid output was' ? 'module_stdout' : name;
    const isNew = head !== undefined && !fields.get(key)?.some(Boolean);
    if (isNew) fields.set(key, (lines = []));
    lines.push(isNew ? line.slice(head.length) : line);
  }
  const texts = [...fields].map(([key, each]) => [key, each.join('\n').trim()] as const);
  return { ...data, ...Object.fromEntries(texts.filter(([, value]) => value !== '')) };
}

/** The message of an error that did not come from a module. The body is plain text or a Python dictionary. */
function messageIn(body: string): string {
  const [, single, double] =
    /^\{.*?'msg': u?(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")/.exec(body.slice(0, 5000)) ?? [];
  return (single ?? double)?.replaceAll('\\n', '\n').replace(/\\(['"\\])/g, '$1') ?? body;
}
