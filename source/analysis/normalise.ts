/**
 * Details that vary between hosts and runs while the problem stays the same: temporary paths, times, ids and addresses.
 */
const INCIDENTALS = new RegExp(
  [
    String.raw`ansible[-_](?:tmp|local)-[\w.-]+|_payload_\w+|/tmp/tmp\w+`,
    String.raw`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?)?|\d\d?:\d\d:\d\d(?:[.,]\d+)?`,
    String.raw`(?<![a-z\d])[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`,
    String.raw`(?<!\d)\d{1,3}(?:[.-]\d{1,3}){3}(?!\d)`,
    String.raw`(?<![\w:])(?=[\da-f:]*::|(?:[\da-f]+:){5})[\da-f]*:[\da-f:]{2,38}(?!\w)`,
    // An object's address. Windows's error codes look alike, but have eight digits and no "at".
    String.raw`(?<=\bat )0x[\da-f]{6,}|\b0x[\da-f]{9,}|(?<=\w\.\w{1,100})@[\da-f]{6,8}\b`,
    String.raw`(?<![a-z\d])(?=[a-f]{0,64}\d)[\da-f]{8,}(?![a-z\d])`,
    String.raw`(?<=\b(?:pid|process|job|id)[ =:#]{1,3})\d+|(?<![\d.])\d+(?:\.\d+)? ?(?:ms|s|sec|seconds)\b`,
  ].join('|'),
  'gi',
);

/** Replaces a host's name with `<host>`, whether it is written in full, without its port or without its domain. */
export function withoutHost(text: string, host: string): string {
  // Every form of the name starts with this stem. Compiling a regex for each host would take longer than this search.
  const stem = /^[^.:]+/.exec(host)?.[0] ?? host.charAt(0);
  let at = stem === '' ? -1 : text.indexOf(stem);
  if (at < 0) return text;
  const short = /^[\d.]+$/.test(host) ? host : host.replace(/\..*/, '');
  const names = [host, host.replace(/(?<!:.*):\d+$/, ''), short].filter((name) => name !== '');
  const isInWord = (index: number) => /[A-Za-z\d]/.test(text.charAt(index));
  const standsHere = (name: string) => text.startsWith(name, at) && !isInWord(at - 1) && !isInWord(at + name.length);
  let [replaced, done] = ['', 0];
  for (; at >= 0; at = text.indexOf(stem, Math.max(done, at + 1))) {
    const name = names.find(standsHere);
    if (name === undefined) continue;
    replaced += `${text.slice(done, at)}<host>`;
    done = at + name.length;
  }
  return replaced + text.slice(done);
}

export function withoutIncidentals(text: string, host: string): string {
  return withoutHost(text, host).replace(INCIDENTALS, '<host>');
}

/**
 * Ansible's temporary paths on the host and on the controller, and those from the `tempfile` module and from Python.
 */
const TEMPORARY_PATH = /ansible-tmp-[\d.-]+|ansible-local-\w+(?:\/tmp\w+)?|\/tmp\/(?:ansible\.|tmp)\w{8}\b/g;

export const withoutTemporaryPaths = (text: string): string => text.replace(TEMPORARY_PATH, '<temporary>');
