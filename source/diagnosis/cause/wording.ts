// Judges from its wording alone how likely a line is to give the reason for a failure.

/** Only this many characters at each end of a very long text are examined. */
const ENDS = 50_000;

export const endsOf = (text: string, length = ENDS): string =>
  text.length > 2 * length ? `${text.slice(0, length)}\n${text.slice(-length)}` : text;

/** Lines that ssh prints whether or not the connection works. */
const SSH_CHATTER =
  /^(?:debug\d: |OpenSSH_\d|Warning: Permanently added |Authenticated to |Transferred: sent |Bytes per second: |(?:Shared connection|Connection) to \S+ closed\.$)/;

const PROGRESS_METER = new RegExp(
  [
    // curl's table, and its bar
    String.raw`^% Total +% Received|^Dload +Upload|^\d+ .* (?:[-\d]+:[-\d]{2}:[-\d]{2} +){3}\S+$|^#+ +[\d.]+%$`,
    // wget's dots, and the bars of wget, pip, tqdm and docker
    String.raw`^\d+K[ .]{10}|\d%(?:\|| ?\[[=#> .-]{5})|^\|?[\u2501\u2588]{5}|\[[=#>]{5,}[ .-]*\]`,
    // The counters of git, apt and rsync
    String.raw`^(?:remote: )?\w+ \w+: +\d+% \(\d+/\d+\)|^\(Reading database \.\.\. |^[\d,.]+[KMG]? +\d+% +[\d.]+\w?B/s`,
  ].join('|'),
);

/** Matches a warning, and also the `warnings.warn(` source line that Python quotes under its own warnings. */
const WARNING =
  /^(?:\S+ |\S+: )?(?:\[?(?:deprecation )?warn(?:ing)?\]?!?[: ]|\w+Warning: )|^(?:W|N|DEPRECATION|debconf): |^\[notice\] |^warnings\.warn\(|^sudo: unable to resolve host |\blevel=warn/i;

/** How programs label their errors: `error:`, `FATAL`, apt's `E:`, an exception's name. */
const ERROR_LABEL =
  /(?:^|: |\] )(?:[Ee]rror|[Ff]atal(?: error)?|panic)(?:\[\w+\]| \w*\d+)?:|\b(?:ERROR|FATAL)\b|^E: |^dpkg(?:-\w+)?: error |^[\w.]+(?:Error|Exception): |\blevel=(?:error|fatal)/;

const REASON =
  /\b(?:denied|refused|forbidden|unauthori[sz]ed|not (?:be )?found|no such|no \w+ (?:left|named|matching)|not exist|already \w+|timed out|undefined|invalid|missing|expired|unrecogni[sz]ed|not (?:permitted|allowed|available|installed|supported|writable)|unavailable|unreachable|unsupported|too (?:many|large|small|long)|out of (?:memory|space)|read-only|killed|segmentation fault|errno)\b/i;

const FAILURE =
  /(?<![-/\w])(?:errors?|fatal|fail(?:s|ed|ures?)?|cannot|can't|could(?: not|n't)|unable|aborted)(?![-/\w]|\.\w)|_FAILED\b/i;

/** An error that only passes on the status of another program, which has given the reason elsewhere. */
const RELAYED_STATUS =
  /returned an error code \(\d+\)|returned (?:non-zero |error )?exit status \d+|\*\*\* \[.*\] Error \d+/;

/** Matches the legal notices of a login banner, which use words such as "unauthorised" without reporting an error. */
const LOGIN_NOTICE =
  /\b(?:un)?authori[sz]ed (?:\w+ ){0,3}only\b|\bunauthori[sz]ed (?:access|use|attempts)\b.*\b(?:prohibited|forbidden|prosecut|illegal|subject to|monitored)|\b(?:is|are|be) (?:logged|monitored|recorded|prosecuted)\b/i;

/** Counts and fields that say that nothing failed. */
const NO_FAILURE =
  /\b(?:0|no|without) (?:errors?|fail\w+)\b|\b(?:errors?|fail\w+|unreachable)["']?(?:=|: ?)(?:0|false|null|none)\b/gi;

/** Shortens a long line to its two ends, which are all that the patterns are tried on. */
const shortened = (line: string) => (line.length > 2000 ? `${line.slice(0, 1000)} ${line.slice(-1000)}` : line).trim();

/**
 * Whether a line is ssh's chatter or a progress meter. A meter's line does not count if an error was printed onto it.
 */
export function isChatter(line: string): boolean {
  const text = line.trim();
  if (SSH_CHATTER.test(text)) return true;
  return text.length < 400 && PROGRESS_METER.test(text) && errorScoreOf(text) === ErrorScore.nothing;
}

export const isWarning = (line: string): boolean => WARNING.test(shortened(line));

export const ErrorScore = { nothing: 0, failure: 1, reason: 2, labelledError: 3 } as const;

/**
 * Scores how much a line says about a failure. From lowest to highest: nothing, that something failed, why it failed
 * ("permission denied"), or a labelled error ("fatal: ...").
 */
export function errorScoreOf(line: string): number {
  const text = shortened(line).replace(NO_FAILURE, '');
  if (WARNING.test(text) || /^The (?:error appears|offending line)/.test(text)) return ErrorScore.nothing;
  if (LOGIN_NOTICE.test(text)) return ErrorScore.nothing;
  if (RELAYED_STATUS.test(text)) return ErrorScore.failure;
  if (ERROR_LABEL.test(text)) return ErrorScore.labelledError;
  if (REASON.test(text)) return ErrorScore.reason;
  return FAILURE.test(text) ? ErrorScore.failure : ErrorScore.nothing;
}

/** Lines that tools print after the real reason as they give up, such as "Errors were encountered". */
const CLOSING_REMARK =
  /^\s|\bexit(?:ed|ing)?\b.{0,30}\b(?:status|code|now)|returned status|^Errors were encountered|^E: (?:Unable to (?:acquire|lock|fetch some)|Some index files|The list of sources)|Could not read from remote repository|^curl failed to verify|\bsee .{0,80}(?:details|information|trace|--help)|^(?:\S+ ){0,3}(?:failed|abort\w+)[.!]?$/i;

/** Whether a line reports an error of its own, and does not just continue or follow up an earlier one. */
export const isOwnError = (line: string): boolean =>
  errorScoreOf(line) > ErrorScore.nothing && !RELAYED_STATUS.test(line) && !CLOSING_REMARK.test(line);

export const speaksOfFailure = (text: string): boolean =>
  endsOf(text)
    .split('\n')
    .some((line) => errorScoreOf(line) > ErrorScore.nothing);

export const bestErrorScoreOf = (text: string): number =>
  endsOf(text)
    .split('\n')
    .reduce<number>((most, line) => Math.max(most, errorScoreOf(line)), ErrorScore.nothing);

const SUCCESS =
  /\b(?:success\w*|succeeded|passed|done|complete[ds]?|finished|ok|healthy|ready|available|up[- ]to[- ]date|nothing to do)\b/i;

/** Whether a text is a short message of success. */
export const speaksOfSuccess = (text: string): boolean =>
  text.length < 200 &&
  SUCCESS.test(text) &&
  !/\b(?:not?|never|only|but|until|wait\w*)\b|n't/i.test(text) &&
  !speaksOfFailure(text);

const MOST_ERROR_LINES = 20;

/** The last lines of an output that mention a failure, each with the indented lines that continue it. */
export function errorLines(text: string): string {
  let isKept = false;
  const lines = endsOf(text).split(/\r*\n/);
  const kept = lines.filter(
    (line) => (isKept = errorScoreOf(line) > ErrorScore.nothing || (isKept && /^\s+\S/.test(line))),
  );
  return kept.slice(-MOST_ERROR_LINES).join('\n');
}

const RULE = /^\s*([*#=-])\1{19,}/;

/**
 * Removes the host's login banner from ssh's output: legal notices, and everything between two lines of `*`, `#`, `=`
 * or `-`.
 */
export function withoutBanner(text: string): string {
  if (text.length > ENDS) return text;
  const lines = text.replace(/(?<=ssh: )(?=[*#=-]{20})/, '\n').split(/\r*\n/);
  const [first, last] = [lines.findIndex((line) => RULE.test(line)), lines.findLastIndex((line) => RULE.test(line))];
  if (last > first) lines.splice(first, last - first + 1, lines[last]?.replace(RULE, '') ?? '');
  const kept = lines.filter((line) => line !== '' && !LOGIN_NOTICE.test(line.replace(/^.*via ssh: .*/, '')));
  return last > first || lines.some((line) => LOGIN_NOTICE.test(line))
    ? kept.join('\n').replace(/(?<=ssh:) \n/, ' ')
    : text;
}

/** The column at which the error in a line starts, or -1. */
export function errorColumn(line: string): number {
  const columns = [ERROR_LABEL, REASON, FAILURE].map((pattern) => line.search(pattern));
  return columns.find((column) => column >= 0) ?? -1;
}

/** Prefixes such as "Task failed: Module failed: ", which Ansible 2.19 and later put before a message. */
export const FAILURE_PREFIXES = /^(?:(?:Task|Module|Action) failed[:.] ?)+/;

/** Messages that Ansible gives for every failure of a kind, whatever the reason. */
const BOILERPLATE = new RegExp(
  `^(?:${[
    '(?:The command exited with a )?non-zero return code',
    'All items completed',
    'One or more items failed',
    'MODULE FAILURE(?:: No start of json char found)?(?:\\s+See stdout/stderr for the exact error)?',
    'Module result deserialization failed: No start of json char found(?:\\s+See stdout/stderr for the returned output)?',
    'Unknown error',
    '\\(traceback unavailable\\)',
    '(?:NoneType: )?None',
    '',
  ].join('|')})\\.?$`,
);

export const isBoilerplate = (text: string): boolean => BOILERPLATE.test(text.replace(FAILURE_PREFIXES, ''));

export const onlyRelaysStatus = (text: string): boolean =>
  RELAYED_STATUS.test(endsOf(text)) && bestErrorScoreOf(text) <= ErrorScore.failure;

/** Whether a message says that something failed, or where to look, without saying why. */
export function isVague(message: string): boolean {
  const text = endsOf(message).replace(FAILURE_PREFIXES, '');
  if (/\bsee (?:the )?(?:std(?:out|err)|below|output)|\bthe following\b/i.test(text)) return true;
  if (onlyRelaysStatus(text)) return true;
  const givesReason = REASON.test(text) || /: \S+ \S+/.test(text) || text.includes('\n');
  return !givesReason && /fail|error|unable|cannot|could not|unexpected|unsuccessful|problem|wrong/i.test(text);
}

/** The text without its progress meters and ssh's chatter. A meter redraws its line with a carriage return. */
export function withoutChatter(text: string): string {
  if (text.length > 20 * ENDS) return text.trim();
  // Split two cases that share a line: ssh's first line follows Ansible's message, and curl's error follows its meter.
  const separated = text.replace(
    /(?<=ssh: )(?=OpenSSH_\d|Warning: Permanently)|(?<=list of known hosts\.) +(?=\S)|(?<=\d)(?=curl: \(\d)/g,
    '\n',
  );
  const lines = separated.split(/\r{0,2}\n|\r/);
  const kept = lines.filter((line) => !isChatter(line));
  return kept.length === lines.length
    ? text.trim()
    : kept
        .join('\n')
        .replace(/(?<=ssh:) \n/, ' ')
        .trim();
}
