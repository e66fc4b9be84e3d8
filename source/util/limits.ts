const MEGABYTE = 1_000_000;

/** docs/formats.md states each of these. */
export const LIMITS = {
  /** After decompression. Byte offsets are kept in 32 bits. */
  inputBytes: 4000 * MEGABYTE,
  wrappings: 8,
  members: 200_000,
  lineBytes: 128 * MEGABYTE,
  documentBytes: 128 * MEGABYTE,
  yamlBytes: 2 * MEGABYTE,
  databaseBytes: 1000 * MEGABYTE,
  /** One file of a project. */
  sourceBytes: 0.5 * MEGABYTE,
  /** The files and folders that a search of a project looks at, and the YAML that it reads. */
  projectEntries: 50_000,
  projectBytes: 64 * MEGABYTE,
  /** The tasks of one play, with all that it imports and includes. */
  steps: 100_000,
  inventoryYamlBytes: 8 * MEGABYTE,
  inventoryHosts: 200_000,
  jsonValues: 5_000_000,
  nesting: 200,
  entries: 50_000_000,
  tasks: 2_000_000,
  runs: 100_000,
};

export const megabytes = (bytes: number): string => `${bytes / MEGABYTE} MB`;

/** A fault of the input or the command line, as opposed to a bug. Its message is the one line that the user sees. */
export class UserError extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function refuseBeyond(count: number, limit: number, what: string): void {
  if (count > limit) throw new UserError(`more than ${limit.toLocaleString('en')} ${what}, which is the limit`);
}

export const tooDeep = (): UserError => new UserError(`nested more than ${LIMITS.nesting} deep, which is the limit`);
