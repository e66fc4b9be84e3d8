// Jobs that print to one log at the same time are told apart by the names in their prefixes.

const MOST_CHARACTERS = 400;

/** "qemu.base" of `==> qemu.base: `. Dates and times are no names. */
export const namesIn = (prefix: string): string[] =>
  prefix.slice(0, MOST_CHARACTERS).match(/(?<![\w.-])[A-Za-z][\w.-]*/g) ?? [];

/** Whether a line has all of a job's names, in its prefix or in its words. */
export function isAbout(names: readonly string[], line: string): boolean {
  const own = namesIn(line);
  // docker compose puts its project's name in front of a service's.
  return names.every((name) =>
    own.some((each) => each === name || (each.endsWith(name) && /[_-]/.test(each.at(-name.length - 1) ?? ''))),
  );
}
