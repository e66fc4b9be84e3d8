import XMLBuilder from 'fast-xml-builder';
import { inputLine, lineOf } from '../analysis/bodies.ts';
import { causeOf } from '../analysis/failure-groups.ts';
import { describeOutcome, nameOf } from '../analysis/outcome-words.ts';
import type { Scope } from '../analysis/scope.ts';
import { headline } from '../diagnosis/cause/excerpt.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { hintText } from '../diagnosis/hints.ts';
import { caveatsOf, didNothing, statusOf } from '../diagnosis/verdict.ts';
import type { JoinedPlay } from '../store/joined.ts';
import { isFailure } from '../store/outcome.ts';
import { hostLabel } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Location } from '../store/task.ts';
import { printable, printableLines, withoutColour } from '../util/printable.ts';
import type { Masker } from './masking/masker.ts';

/** One test case. A case with no `ending` passed. */
interface Case {
  name: string;
  seconds?: number | null;
  ending?: { element: 'failure' | 'error' | 'skipped'; type: string; message: string; text?: string };
  output?: string;
}

interface Suite {
  name: string;
  seconds?: number | null;
  started?: string | null;
  cases: Case[];
}

/** Longer texts are cut, since XML parsers refuse a text of ten million bytes, and GitLab a file of 30 MB. */
const MOST_CHARACTERS = 100_000;

const builder = new XMLBuilder({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  format: true,
  suppressEmptyNode: true,
  suppressBooleanAttributes: false,
});

/** JUnit XML: a suite for each play, and a case for each task and host. */
export function* junitReport(store: Store, scopes: Scope[], masker: Masker | null): Generator<string> {
  const cases = new Cases(masker);
  const suiteName = numbering();
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="playbill">\n';
  for (const scope of scopes) {
    const { run } = scope;
    const prefix = scopes.length > 1 ? `run ${store.numberOf(run)}: ` : '';
    const write = (suite: Suite) => suiteXml({ ...suite, name: suiteName(prefix + suite.name) });
    const ofRun = cases.ofRun(scope);
    if (ofRun.length > 0) yield write({ name: 'The run', started: run.started, cases: ofRun });
    for (const play of scope.plays()) {
      const { duration: seconds } = scope.play(play);
      yield write({
        name: cases.name(play),
        seconds,
        started: play.batches[0].started,
        cases: cases.ofPlay(scope, play),
      });
    }
  }
  yield '</testsuites>\n';
}

/**
 * Returns a function that makes names unique by numbering repeats. GitLab keeps only one of several cases with the same
 * name, and that could be the one that passed.
 */
function numbering(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    let unique = name;
    while (counts.has(unique)) {
      counts.set(name, (counts.get(name) ?? 1) + 1);
      unique = `${name} (${counts.get(name)})`;
    }
    counts.set(unique, 1);
    return unique;
  };
}

/** Makes the test cases, and masks all the text that comes from a log. */
class Cases {
  constructor(private readonly masker: Masker | null) {}

  name(named: { name: string | null }): string {
    const name = withoutColour(nameOf(named));
    return printable(this.masker?.name(name) ?? name);
  }

  ofPlay(scope: Scope, play: JoinedPlay): Case[] {
    if (play.batches[0].hasNoHosts) return [skipped('No host matched this play', 'no hosts')];
    return scope.play(play).tasks.flatMap((task) => {
      const name = this.name(task);
      return scope.results(task).map((entry) => this.ofResult(name, task.locationOf(entry)));
    });
  }

  /**
   * The cases about the run as a whole, such as a fatal error. A run that did not pass always has a case that does not
   * pass, even if the filters hide its failures.
   */
  ofRun(scope: Scope): Case[] {
    const { run } = scope;
    const outcome = describeOutcome(run);
    const caveats = this.mask(caveatsOf(run).join('\n'));
    if (didNothing(run)) return [skipped(`${outcome}: ${caveats}`, 'no hosts')];
    const errors = fatalErrors(run).map(({ text }): Case => {
      const masked = this.mask(text);
      return {
        name: 'Ansible stopped with an error',
        ending: { element: 'error', type: 'error', message: headline(masked), text: masked },
      };
    });
    const showsFailure =
      errors.length > 0 || scope.failures().some(({ entry }) => isFailure(run.entries.outcome(entry)));
    const status = statusOf(run);
    if (status !== 'ok' && !showsFailure) {
      const text = [outcome, caveats].join('\n').trim();
      return [{ name: 'The run passes', ending: { element: 'error', type: status, message: outcome, text } }];
    }
    return caveats ? [...errors, { name: 'What qualifies the outcome', output: caveats }] : errors;
  }

  private ofResult(taskName: string, location: Location): Case {
    const { task, entry } = location;
    const { run } = task;
    const outcome = run.entries.outcome(entry);
    const facts = {
      name: `${taskName} [${printable(hostLabel(run.hostName(entry)))}]`,
      seconds: run.entries.timing(entry)?.duration ?? task.duration,
    };
    if (outcome === 'skipped')
      return { name: facts.name, ending: { element: 'skipped', type: outcome, message: outcome } };
    if (!run.entries.isFailure(entry)) return facts;

    const cause = this.mask(causeOf(location));
    if (!isFailure(outcome)) return { ...facts, output: `This failure was ${outcome}:\n${cause}` };
    const [hint, line] = [run.entries.hint(entry), inputLine(run, lineOf(run, entry))];
    const text = [cause, hint !== null && hintText(hint), line !== null && `Log line ${line}`]
      .filter(Boolean)
      .join('\n\n');
    return { ...facts, ending: { element: 'failure', type: outcome, message: headline(cause), text } };
  }

  private mask(text: string): string {
    const plain = withoutColour(text);
    return this.masker?.text(plain) ?? plain;
  }
}

const skipped = (message: string, type: string): Case => ({
  name: message,
  ending: { element: 'skipped', type, message },
});

/**
 * Makes text safe for the XML. `[[ATTACHMENT|path]]` is broken up, since Jenkins and GitLab take it as an order to
 * publish that file.
 */
function xmlText(text: string): string {
  const half = MOST_CHARACTERS / 2;
  const cut = text.length > MOST_CHARACTERS ? `${text.slice(0, half)}\n[...]\n${text.slice(-half)}` : text;
  return printableLines(cut)
    .join('\n')
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replaceAll('[[ATTACHMENT|', '[[ATTACHMENT |');
}

const timeOf = (seconds: number | null | undefined) =>
  typeof seconds === 'number' ? { '@time': seconds.toFixed(3) } : {};

function suiteXml({ name, seconds, started, cases }: Suite): string {
  const count = (element: string) => cases.filter(({ ending }) => ending?.element === element).length;
  const caseName = numbering();
  return builder.build({
    testsuite: {
      '@name': xmlText(name),
      '@tests': cases.length,
      '@failures': count('failure'),
      '@errors': count('error'),
      '@skipped': count('skipped'),
      ...timeOf(seconds),
      ...(started && { '@timestamp': started }),
      testcase: cases.map(({ ending, output, ...own }) => ({
        '@classname': xmlText(name),
        '@name': caseName(xmlText(own.name)),
        ...timeOf(own.seconds),
        ...(ending && {
          [ending.element]: {
            '@type': ending.type,
            '@message': xmlText(ending.message),
            '#text': xmlText(ending.text ?? ''),
          },
        }),
        ...(output && { 'system-out': xmlText(output) }),
      })),
    },
  });
}
