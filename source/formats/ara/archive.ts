import type { JsonObject } from '../../util/json-value.ts';

export type Table = 'plays' | 'tasks' | 'hosts' | 'results' | 'files';

/** ARA's records, read from its API or from its database. Rows have the API's field names in both cases. */
export interface Archive {
  /** All playbooks, or only the one with this id. */
  playbooks(id?: number): Promise<JsonObject[]>;
  rows(table: Table, playbook: number): Promise<JsonObject[]>;
  /** A result with its `content`. */
  result(id: number): Promise<JsonObject>;
  fileText(id: number): Promise<string | null>;
}
