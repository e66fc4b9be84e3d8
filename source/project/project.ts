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
  /** For each run, the revision that it had when consult.ts last matched it to this project. */
  readonly consulted = new WeakMap<Run, number>();
  private ownInventory: Promise<Inventory | null> | undefined;
  private files: YamlFiles;
  private readonly known = new Map<string, Promise<unknown>>();

  /** `folder` and `inventoryPaths` come from `--project` and `-i`. A log's inventory is never guessed. */
  constructor(
    private readonly folder?: string,
    private readonly inventoryPaths: readonly string[] = [],
  ) {
    this.root = resolve(folder ?? '.');
    this.files = new YamlFiles(this.root);
  }

  /** Whether a limit has kept some of the project's files out of a search. */
  get isPartlyRead(): boolean {
    return this.files.isPartlyRead;
  }

  /** The project that a run was made in. A recording's own folder and inventories apply unless the user gave others. */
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

  /** Drops the cached files and all that was computed from them. Call this when the user may have edited them. */
  forget(): void {
    this.files = new YamlFiles(this.root);
    this.known.clear();
  }

  /** Computes a value once for each key, and keeps it until `forget` is called. */
  once<Value>(key: string, compute: () => Promise<Value>): Promise<Value> {
    const value = (this.known.get(key) as Promise<Value> | undefined) ?? compute();
    this.known.set(key, value);
    return value;
  }

  /** The path to show to the user: relative to the project's root, if it is below that. */
  nameOf(path: string): string {
    const name = relative(this.root, path);
    return name.startsWith('../') || isAbsolute(name) ? path : name;
  }

  text(path: string): Promise<string | null> {
    return this.once(`text ${path}`, () => readSourceFile(path));
  }

  /** Parses a YAML file. Null if there is no such file, or if it may not be opened. */
  yaml(path: string): Promise<YamlFile | null> {
    return this.once(`yaml ${path}`, async () => {
      const text = await this.text(path).catch(() => null);
      return text === null ? null : parseYaml(text);
    });
  }

  tasksOf(path: string): Promise<WrittenTask[]> {
    return this.once(`tasks ${path}`, async () => tasksIn((await this.yaml(path))?.root ?? null, path));
  }

  /** The paths of the project's YAML files, those nearest to the root first. */
  paths(): Promise<string[]> {
    return this.files.paths();
  }

  /**
   * The files among `paths` whose text passes `mayHold`. Parsing is slow, so callers use this to rule out most files.
   */
  search(paths: string[], mayHold: (text: string) => boolean): Promise<string[]> {
    return this.files.search(paths, mayHold);
  }
}
