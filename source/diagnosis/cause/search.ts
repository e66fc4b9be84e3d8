import { isObject, type Json, type JsonObject, type JsonPath } from '../../util/json-value.ts';
import { bestErrorScoreOf, ErrorScore, isBoilerplate, speaksOfSuccess, withoutChatter } from './wording.ts';

// Searches a whole result for texts that may be the reason for its failure. A text is scored mainly by its wording, and
// then by the name of its field.

export interface Candidate {
  text: string;
  path: JsonPath;
}

/** Fields that hold a task's input, gathered data or a copy of other output, and so are not searched for a reason. */
const NOT_OUTPUT =
  /^(?:invocation|item|ansible_facts|diff|cmd|commands?|args|assertion|warnings|deprecations|exception|_ansible_.*|.*_lines)$/;

/** Field names that modules and web APIs use for human-readable messages. */
const MESSAGE_KEY =
  /(?:^|_)(?:(?:std)?err(?:ors?)?|messages?|msg|details?|reason|description)$|[a-z](?:Message|Reason)$/i;

const MOST = { depth: 7, members: 100, values: 5000, finds: 5 };

/** The bonus for a field that is named like a message. It is half of what a text earns by mentioning a failure. */
const MESSAGE_KEY_BONUS = 0.5;

export const isOutputKey = (key: string, data: JsonObject): boolean =>
  !NOT_OUTPUT.test(key) && key !== data.ansible_loop_var;

/**
 * The best-scoring text, together with any other candidates from the same list, such as the rest of `errors[].message`.
 */
export function searchForReason(root: Json, skippedKeys: readonly string[] = []): Candidate[] {
  const finds: (Candidate & { score: number })[] = [];
  let values = 0;
  function visit(value: Json, path: JsonPath, key: string): void {
    if (++values > MOST.values || path.length > MOST.depth) return;
    if (typeof value === 'string') {
      const text = withoutChatter(value);
      const score = scoreOf(text, key);
      if (score > 0) finds.push({ text, path, score });
    } else if (Array.isArray(value)) {
      for (const [index, member] of value.slice(0, MOST.members).entries()) visit(member, [...path, index], key);
    } else if (isObject(value) && (value.failed !== false || path.length === 0)) {
      for (const [name, child] of Object.entries(value))
        if (isOutputKey(name, value) && (path.length > 0 || !skippedKeys.includes(name)))
          visit(child, [...path, name], name);
    }
  }
  visit(root, [], '');
  const best = finds.reduce<(typeof finds)[number] | undefined>(
    (most, find) => (find.score > (most?.score ?? 0) ? find : most),
    undefined,
  );
  const listOf = ({ path }: Candidate) => path.filter((segment) => typeof segment === 'string').join();
  const kept = best ? finds.filter((find) => listOf(find) === listOf(best)) : [];
  const different = [...new Map(kept.map(({ text, path }) => [text, { text, path }])).values()];
  return different.length > MOST.finds
    ? different.filter(({ text }, at) => at < MOST.finds - 1 || text === best?.text)
    : different;
}

/**
 * Scores a text as the reason for a failure. A single word is taken to be a name or a state, such as `/srv/errors` or
 * `Failed`, and scores only in a field that is named like a message.
 */
function scoreOf(text: string, key: string): number {
  if (isBoilerplate(text) || speaksOfSuccess(text)) return 0;
  const named = MESSAGE_KEY.test(key) ? MESSAGE_KEY_BONUS : 0;
  if (!/\s/.test(text)) return named / 2;
  // Of two texts that report a failure, prefer one that continues after a colon, since that part usually says why.
  const errorScore = bestErrorScoreOf(text);
  return (
    errorScore +
    named +
    (errorScore > ErrorScore.nothing && /: \S+ \S+/.test(text.slice(0, 2000)) ? MESSAGE_KEY_BONUS / 2 : 0)
  );
}
