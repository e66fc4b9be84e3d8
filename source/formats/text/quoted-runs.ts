import { endOfString } from '../../util/json-scan.ts';
import { tryParseJson } from '../../util/json.ts';

/** The end of a banner, with its line break escaped. */
const ESCAPED_BANNER = /\] \*{3,} ?(?:\\u001b\[0m|\\x1b\[0m)?(?:\\r)*\\n/;

/** A string needs a result or a recap to be a run. In Docker's own log each line, even a banner, is a string. */
const HAS_RESULT = /[\nm](?:(?:ok|changed|skipping|fatal|failed): \[|PLAY RECAP)/;

/** What comes before a value in JSON or in a logger's `key="value"`, but not before a string in a script. */
const BEFORE_VALUE = /(?:^|":|[=[,])\s*$/;

/** Finds whole runs inside a text's JSON strings, as Kubernetes operators, Terraform and AWX's API write them. */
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

/**
 * Decodes a string's escapes. Go's loggers write \x1b, which JSON lacks, and a cut string may end in half an escape.
 */
function unescaped(literal: string): string {
  const json = literal.replace(/\\\\|\\x1b/g, (escape) => (escape === '\\\\' ? escape : '\\u001b'));
  const value = tryParseJson(`"${json}"`) ?? tryParseJson(`"${json.replace(/\\(?:u[\da-f]{0,3})?$/i, '')}"`);
  return typeof value === 'string' ? value : '';
}
