import { isMacMetadata, type Chunks, type Folder, type FolderEntry, type Input } from '../../input/input.ts';
import { groupBy } from '../../util/group-by.ts';
import { LIMITS, messageOf, refuseBeyond, UserError } from '../../util/limits.ts';
import { systemReason } from '../../input/system-error.ts';

/** One file of an archive. Its path is only for display, and nothing is ever written there. */
export interface ArchiveMember extends Pick<FolderEntry, 'size' | 'modified' | 'problem'> {
  path: string;
  open(): Pick<Input, 'bytes'> & { chunks: Chunks };
}

/** Presents an archive's members as a folder, and turns the errors of the archive's library into plain messages. */
export async function readArchive(
  input: Input,
  kind: string,
  list: (add: (member: ArchiveMember) => void) => Promise<void>,
): Promise<Folder> {
  if (input.isFollowed) throw new UserError(`is a ${kind} archive, and --follow takes one log`);
  const placed: PlacedMember[] = [];
  await list((member) => {
    if (isMacMetadata(member.path)) return;
    const names = member.path.split('/').filter((name) => name !== '' && name !== '.');
    refuseBeyond(placed.push({ member, names }), LIMITS.members, 'files in an archive');
  }).catch((error: unknown) => {
    throw damaged(error, kind);
  });
  const isGitHubs = placed.length > 0 && placed.every(({ names }) => GITHUB_LOG.test(names.at(-1) ?? ''));
  return { ...folderOf(input.name, isGitHubs ? withoutRepeatedJobLogs(placed) : placed, 0), isOneJob: isGitHubs };
}

export function damaged(error: unknown, kind: string): unknown {
  if (error instanceof UserError || systemReason(error) !== null) return error;
  return new UserError(`its ${kind} data is damaged or cut off (${messageOf(error)})`);
}

interface PlacedMember {
  member: ArchiveMember;
  names: string[];
}

const GITHUB_LOG = /^(?:-?\d{1,3}_(.+)|system)\.txt$/;

/** Drops the logs of single steps. GitHub's download has each job as N_JOB.txt, and again as JOB/N_STEP.txt. */
function withoutRepeatedJobLogs(all: PlacedMember[]): PlacedMember[] {
  const jobOf = ({ names }: PlacedMember) =>
    [...names.slice(0, -1), GITHUB_LOG.exec(names.at(-1) ?? '')?.[1]].join('/');
  const wholeJobs = new Set(all.map(jobOf));
  return all.filter(({ names }) => !wholeJobs.has(names.slice(0, -1).join('/')));
}

function folderOf(path: string, all: PlacedMember[], depth: number): Folder {
  refuseBeyond(depth, LIMITS.nesting, 'folders inside each other');
  const entries = [...groupBy(all, ({ names }) => names[depth] ?? '')].flatMap(([name, own]): FolderEntry[] => {
    const entryOf = ({ member }: PlacedMember): FolderEntry => ({
      size: member.size,
      modified: member.modified,
      problem: member.problem,
      name,
      path: `${path}/${name}`,
      open: () => ({ ...member.open(), name: `${path}/${name}`, progress: () => 0, writtenAt: () => member.modified }),
    });
    const inner = own.filter(({ names }) => names.length > depth + 1);
    const files = own.filter(({ names }) => names.length <= depth + 1).map(entryOf);
    if (!inner[0]) return files;
    const size = inner.reduce((sum, { member }) => sum + member.size, 0);
    return [
      ...files,
      { ...entryOf(inner[0]), size, problem: undefined, folder: folderOf(`${path}/${name}`, inner, depth + 1) },
    ];
  });
  const byName = new Map(entries.map((entry) => [entry.name, entry]));
  return { name: path, isInArchive: true, entries: () => entries, entry: (name) => byName.get(name) };
}
