import { isAbsolute, relative, resolve } from 'node:path';
import type { Run } from '../store/run.ts';
import { tasksIn, type WrittenTask } from './contents.ts';
import { mayReadInventory, readSourceFile } from './files.ts';
import type { Inventory } from './inventory/inventory.ts';
import { readInventory } from './inventory/read.ts';
import { YamlFiles } from './yaml-files.ts';
import { parseYaml, type YamlFile } from './yaml.ts';

/** The folder with the user's playbooks and roles. Nothing is read until it is asked for, and then only once. */
export class Project {
  readonly root: string;
  /** By run, its revision when it was last laid beside the project. */
  readonly consulted = new WeakMap<Run, number>();
  private ownInventory: Promise<Inventory | null> | undefined;
  private files: YamlFiles;
  private readonly known = new Map<string, Promise<unknown>>();

  /** `folder` and `inventoryPaths` are those of `--project` and `-i`. A log's inventory is never guessed. */
  constructor(
    private readonly folder?: string,
    private readonly inventoryPaths: readonly string[] = [],
  ) {
    this.root = resolve(folder ?? '.');
    this.files = new YamlFiles(this.root);
  }

  /** Whether a limit has kept some of its files out of a search. */
  get isPartlyRead(): boolean {
    return this.files.isPartlyRead;
  }

  /** The project that a run was made in. A recording knows its folder and inventories, which count unless others are given. */
  async of({ record, playbook }: Run): Promise<Project> {
    const { folder, target, isTrusted = false } = record?.invocation ?? {};
    if (!folder || !playbook) return this;
    return this.once(JSON.stringify(['project', folder, playbook, target?.inventories, isTrusted]), async () => {
      const isThere =
        this.folder === undefined && (await this.text(resolve(folder, playbook)).catch(() => null)) !== null;
      const root = isThere ? resolve(folder) : this.root;
      // A list of hosts, such as `web1,web2`, sets no variables.
      const recorded = (target?.inventories ?? []).filter((path) => !path.includes(','));
      const paths = recorded.map((path) =>
        resolve(root, path.startsWith(`${folder}/`) ? relative(folder, path) : path),
      );
      const mayRead = await Promise.all(
        paths.map((path) => mayReadInventory(path, root, isTrusted).catch(() => false)),
      );
      return new Project(root, this.inventoryPaths.length > 0 || mayRead.includes(false) ? this.inventoryPaths : paths);
    });
  }

  inventory(): Promise<Inventory | null> {
    const { inventoryPaths: paths } = this;
    return (this.ownInventory ??= paths.length > 0 ? readInventory(paths) : Promise.resolve(null));
  }

  /** For when the user may have edited its files. */
  forget(): void {
    this.files = new YamlFiles(this.root);
    this.known.clear();
  }

  /** Computes a value once, until the files are forgotten. */
  once<Value>(key: string, compute: () => Promise<Value>): Promise<Value> {
    const value = (this.known.get(key) as Promise<Value> | undefined) ?? compute();
    this.known.set(key, value);
    return value;
  }

  /** A path as the user knows it: from the project's root, where it is below that. */
  nameOf(path: string): string {
    const name = relative(this.root, path);
    return name.startsWith('../') || isAbsolute(name) ? path : name;
  }

  text(path: string): Promise<string | null> {
    return this.once(`text ${path}`, () => readSourceFile(path));
  }

  /** Null if there is no such file, or it may not be opened. */
  yaml(path: string): Promise<YamlFile | null> {
    return this.once(`yaml ${path}`, async () => {
      const text = await this.text(path).catch(() => null);
      return text === null ? null : parseYaml(text);
    });
  }

  tasksOf(path: string): Promise<WrittenTask[]> {
    return this.once(`tasks ${path}`, async () => tasksIn((await this.yaml(path))?.root ?? null, path));
  }

  /** Its YAML files, the nearest first. */
  paths(): Promise<string[]> {
    return this.files.paths();
  }

  /** Parsing is slow, so this passes over the files whose text cannot have the play or the task that is sought. */
  search(paths: string[], mayHold: (text: string) => boolean): Promise<string[]> {
    return this.files.search(paths, mayHold);
  }
}
