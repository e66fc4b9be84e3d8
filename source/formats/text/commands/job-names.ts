// Jobs that print to one log at the same time are told apart by the names in their prefixes.

const MOST_CHARACTERS = 400;

/** The names in a prefix, such as "qemu.base" in `==> qemu.base: `. Dates and times do not count. */
export const namesIn = (prefix: string): string[] =>
  prefix.slice(0, MOST_CHARACTERS).match(/(?<![\w.-])[A-Za-z][\w.-]*/g) ?? [];

/** Whether a line contains all of a job's names, either in its prefix or in its text. */
export function isAbout(names: readonly string[], line: string): boolean {
  const own = namesIn(line);
  // docker compose puts its project's name in front of a service's.
  return names.every((name) =>
    own.some((each) => each === name || (each.endsWith(name) && /[_-]/.test(each.at(-name.length - 1) ?? ''))),
  );
}
