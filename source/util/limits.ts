const MEGABYTE = 1_000_000;

/** The limits on what playbill reads. Keep docs/inputs.md in step with them. */
export const LIMITS = {
  /** The size of an input after decompression. Byte offsets are kept in 32 bits. */
  inputBytes: 4000 * MEGABYTE,
  wrappings: 8,
  members: 200_000,
  lineBytes: 128 * MEGABYTE,
  documentBytes: 128 * MEGABYTE,
  yamlBytes: 2 * MEGABYTE,
  databaseBytes: 1000 * MEGABYTE,
  /** The size of one file of a project. */
  sourceBytes: 0.5 * MEGABYTE,
  /** How many files and folders a search of a project looks at, and how much YAML it reads. */
  projectEntries: 50_000,
  projectBytes: 64 * MEGABYTE,
  /** The number of tasks in one play of a playbook, with all that it imports and includes. */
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

/** An error in the input or the command line, as opposed to a bug. Its message is the one line that the user sees. */
export class UserError extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function refuseBeyond(count: number, limit: number, what: string): void {
  if (count > limit) throw new UserError(`more than ${limit.toLocaleString('en')} ${what}, which is the limit`);
}

export const tooDeep = (): UserError => new UserError(`nested more than ${LIMITS.nesting} deep, which is the limit`);
