import { basename } from 'node:path';
import pLimit from 'p-limit';
import type { Definition, Level } from '../../store/plan.ts';
import { LIMITS } from '../../util/limits.ts';
import { isEncrypted, isFolder, pathsIn, readSmallFile } from '../files.ts';
import { definitionsIn } from '../inventory/structured.ts';
import type { Project } from '../project.ts';
import { parseYaml } from '../yaml.ts';

const ENDINGS = ['', '.yml', '.yaml', '.json'];
const DEEPEST = 5;

/** Searches variable files. A host's name from a log is only looked up in a folder's listing, never used as a path. */
export class VariableSearch {
  /** The files that may set the variable but could not be read, here because they are encrypted. */
  readonly encrypted = new Set<string>();
  readonly unreadable = new Set<string>();
  private size = 0;

  constructor(
    private readonly project: Project,
    private readonly isWanted: (name: string) => boolean,
  ) {}

  async inFile(path: string, level: Level): Promise<Definition[]> {
    const { project, isWanted } = this;
    const read = () => readSmallFile(path).catch(() => null);
    const text = this.size > LIMITS.projectBytes ? null : await project.once(`variables ${path}`, read);
    this.size += text?.length ?? 0;
    if (text === null) this.unreadable.add(path);
    else if (isEncrypted(text)) this.encrypted.add(path);
    else if (text.match(/[\w-]+/g)?.some(isWanted)) {
      const { root, errorLine } = await project.once(`parsed variables ${path}`, () => parseYaml(text));
      const found = definitionsIn(root, path, level).filter(({ name }) => isWanted(name));
      if (found.length > 0) return found;
      if (errorLine !== null) this.unreadable.add(path);
    }
    return [];
  }

  /** Searches the one file or folder in `folder` that Ansible reads for `owner`. The weakest definition comes first. */
  async forOwner(folder: string, owner: string, level: Level): Promise<Definition[]> {
    const paths = await this.listing(folder);
    const path = ENDINGS.map((ending) => paths.get(owner + ending)).find((each) => each !== undefined);
    return path === undefined ? [] : this.below(path, level, 0);
  }

  /** Searches the files of every group or host in `folder` that `isWanted` accepts. */
  async forAllOwners(folder: string, level: Level, isWanted: (owner: string) => boolean) {
    const names = [...(await this.listing(folder)).keys()].map((name) => name.replace(/\.(?:ya?ml|json)$/, ''));
    const found = await pLimit(16).map([...new Set(names)].filter(isWanted), async (owner) =>
      (await this.forOwner(folder, owner, level)).map((definition) => ({ ...definition, owner })),
    );
    return found.flat();
  }

  listing(folder: string): Promise<Map<string, string>> {
    return this.project.once(`folder ${folder}`, () => pathsIn(folder));
  }

  private async below(path: string, level: Level, depth: number): Promise<Definition[]> {
    if (/\.(?:ya?ml|json)$/.test(path) || !(await isFolder(path))) return this.inFile(path, level);
    const found = [];
    for (const inner of depth < DEEPEST ? (await this.listing(path)).values() : [])
      if (/^[^.]+(?:\..*)?\.(?:ya?ml|json)$|^[^.~]+$/.test(basename(inner)))
        found.push(...(await this.below(inner, level, depth + 1)));
    return found;
  }
}
