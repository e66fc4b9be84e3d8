import { endOfString } from '../../util/json-scan.ts';
import { tryParseJson } from '../../util/json.ts';

/** The end of a banner, with its line break escaped. */
const ESCAPED_BANNER = /\] \*{3,} ?(?:\\u001b\[0m|\\x1b\[0m)?(?:\\r)*\\n/;

/** Each line of Docker's own log is a string too, and one banner is not a run. */
const HAS_RESULT = /[\nm](?:(?:ok|changed|skipping|fatal|failed): \[|PLAY RECAP)/;

/** A value in JSON or in a logger's `key="value"`, as opposed to a string in a playbook or a script. */
const BEFORE_VALUE = /(?:^|":|[=[,])\s*$/;

/** The runs that stand whole in a text's JSON strings, as operators, Terraform and AWX's API write them. */
export function findQuotedRuns(text: string): string[] {
  if (!ESCAPED_BANNER.test(text)) return [];
  const runs = [];
  for (let start = text.indexOf('"'); start >= 0;) {
    const end = endOfString(text, start);
    const literal = text.slice(start + 1, end);
    const isValue = BEFORE_VALUE.test(text.slice(Math.max(0, start - 100), start));
    const run = isValue && ESCAPED_BANNER.test(literal) ? unescaped(literal) : '';
    if (HAS_RESULT.test(run)) runs.push(run);
    start = text.indexOf('"', end + 1);
  }
  return runs;
}

/** Go's loggers write colour as \x1b, which JSON lacks. A string that is cut may end in half an escape. */
function unescaped(literal: string): string {
  const json = literal.replace(/\\\\|\\x1b/g, (escape) => (escape === '\\\\' ? escape : '\\u001b'));
  const value = tryParseJson(`"${json}"`) ?? tryParseJson(`"${json.replace(/\\(?:u[\da-f]{0,3})?$/i, '')}"`);
  return typeof value === 'string' ? value : '';
}
