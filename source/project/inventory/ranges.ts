import { LIMITS, refuseBeyond, UserError } from '../../util/limits.ts';

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

/** Matches a host with a port, as in `[::1]:22` or `db[1:3]:22`. A bare IPv6 address is taken to have no port. */
const WITH_PORT = /^\[(.+)\]:\d+$|^((?:[^:[\]]|\[[^\]]*\])+):\d+$/;

/** The hosts that one entry of an inventory stands for, such as `web[01:20:2].example:2222`. */
export function expandHosts(entry: string): string[] {
  const [, bracketed, plain] = WITH_PORT.exec(entry) ?? [];
  return expand(bracketed ?? plain ?? entry);
}

function expand(name: string): string[] {
  const [, head, range, tail = ''] = /^([^[]*)\[([^\]]*)\](.*)$/s.exec(name) ?? [];
  if (range === undefined) return [name];
  const [values, tails] = [valuesOf(range), expand(tail)];
  refuseBeyond(values.length * tails.length, LIMITS.inventoryHosts, 'hosts');
  return values.flatMap((value) => tails.map((each) => `${head}${value}${each}`));
}

function valuesOf(range: string): string[] {
  const [, first = '', last, step = '1'] = /^(\d*|[a-z]):(\d+|[a-z])(?::([1-9]\d*))?$/i.exec(range) ?? [];
  const isLetters = /[a-z]/i.test(first);
  const [from = NaN, to = NaN] = [first, last].map((end) => (isLetters ? LETTERS.indexOf(end ?? '') : Number(end)));
  const width = /^0\d/.test(first) ? first.length : 0;
  if (last === undefined || !(to >= 0) || (width > 0 && last.length !== width) || (isLetters && from > to))
    throw new UserError(`[${range}] is not a range such as [1:9], [01:20:2] or [a:f]`);
  const length = Math.floor((to - from) / Number(step)) + 1;
  refuseBeyond(length, LIMITS.inventoryHosts, 'hosts');
  return Array.from({ length }, (_, index) => from + index * Number(step)).map((value) =>
    isLetters ? LETTERS.charAt(value) : String(value).padStart(width, '0'),
  );
}
