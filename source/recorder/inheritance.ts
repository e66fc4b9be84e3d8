import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';

// The arguments, environment, descriptors and limit that playbill was started with, and must pass on to the command.
// Node changes or hides much of this as it starts, so it is read from /proc. Without /proc, Node's own values are used.

/** Text in which each character stands for one byte, since arguments and variables need not be UTF-8. */
export type ByteString = string;

export const byteString = (text: string): ByteString => Buffer.from(text).toString('latin1');

export interface Inheritance {
  /** The words after the program's name. */
  words: ByteString[];
  environment: Record<ByteString, ByteString>;
  /** The open descriptors beyond the three standard ones, such as a lock, make's job server or a shell's `<(…)`. */
  descriptors: number[];
  /** The soft limit on open files, which Node raises to the hard one. Null if nothing tells what it was. */
  mostOpenFiles: number | null;
}

function readInheritance(): Inheritance {
  const words = process.argv.slice(2);
  if (!existsSync('/proc/self/fd')) {
    const variables = Object.entries(process.env).map(([name, value]) => byteString(`${name}=${value}`));
    return {
      words: words.map(byteString),
      environment: byName(variables),
      descriptors: namedIn(words),
      mostOpenFiles: null,
    };
  }
  return {
    words: listIn('/proc/self/cmdline').slice(-words.length),
    environment: byName(listIn('/proc/self/environ')),
    descriptors: inheritedDescriptors(),
    mostOpenFiles: limitOfParent(),
  };
}

const listIn = (path: string) => readFileSync(path, 'latin1').split('\0').slice(0, -1);

function byName(variables: string[]): Record<string, string> {
  const pairs = variables.map((variable) => /^([^=]+)=(.*)$/s.exec(variable)).filter((match) => match !== null);
  return Object.fromEntries(pairs.map(([, name = '', value = '']) => [name, value]));
}

/** The open descriptors that the arguments name, such as /dev/fd/63 from a shell's `<(…)`. */
function namedIn(words: readonly string[]): number[] {
  const named = Array.from(words.join(' ').matchAll(/\/dev\/fd\/(\d{1,4})\b/g), ([, fd]) => Number(fd));
  return [...new Set(named)].filter((fd) => fd > 2 && existsSync(`/dev/fd/${fd}`));
}

/**
 * The descriptors above 2 that Node did not open itself. Node's own are those of its event loops, and pipes of which it
 * holds both ends and the parent holds neither.
 */
function inheritedDescriptors(): number[] {
  const own = targetsOf('self');
  const ofParent = new Set(targetsOf(process.ppid).values());
  const endsOf = (pipe: string) => [...own].filter(([, target]) => target === pipe).map(([fd]) => accessOf(fd));
  const isNodes = (target: string) =>
    target.startsWith('anon_inode:') ||
    (target.startsWith('pipe:') && !ofParent.has(target) && new Set(endsOf(target)).size > 1);
  return [...own].filter(([fd, target]) => fd > 2 && !isNodes(target)).map(([fd]) => fd);
}

/** Whether a descriptor is for reading (0), for writing (1) or for both (2). */
const accessOf = (fd: number) =>
  Number.parseInt(/^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8'))?.[1] ?? '', 8) & 0o3;

/**
 * What each of a process's descriptors refers to. The descriptor that was used to list them is closed before its link
 * is read, so it is left out.
 */
function targetsOf(pid: number | 'self'): Map<number, string> {
  const targets = new Map<number, string>();
  for (const fd of ifReadable(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
    const target = ifReadable(() => readlinkSync(`/proc/${pid}/fd/${fd}`));
    if (target !== null) targets.set(Number(fd), target);
  }
  return targets;
}

/**
 * Infers playbill's original soft limit on open files from its parent's. Returns null if the hard limits differ. The
 * limit was then set for playbill alone, and `ulimit -n` sets both limits alike, so Node has changed nothing. A soft
 * limit that a shell sets with `ulimit -Sn` before it starts playbill with `exec` cannot be recovered in this way.
 */
function limitOfParent(): number | null {
  const [own, parent] = ['self', process.ppid].map((pid) =>
    /^Max open files +(\d+) +(\d+)/m.exec(ifReadable(() => readFileSync(`/proc/${pid}/limits`, 'utf8')) ?? ''),
  );
  return own && parent && own[2] === parent[2] ? Number(parent[1]) : null;
}

/** Returns null if reading fails. The parent process may belong to another user, or may have ended. */
function ifReadable<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch {
    return null;
  }
}

/**
 * What `playbill run` inherited, or null for any other use of playbill. It is read as the program loads, because
 * setting the process's title overwrites the arguments in /proc, and using a standard stream opens descriptors.
 */
export const inherited = process.argv[2] === 'run' ? readInheritance() : null;
