import type { JsonObject } from '../../util/json-value.ts';

export type Table = 'plays' | 'tasks' | 'hosts' | 'results' | 'files';

/** What ARA has recorded, behind its API or in its database. Rows have the API's field names. */
export interface Archive {
  /** All of them, or the one with this id. */
  playbooks(id?: number): Promise<JsonObject[]>;
  rows(table: Table, playbook: number): Promise<JsonObject[]>;
  /** A result with its `content`. */
  result(id: number): Promise<JsonObject>;
  fileText(id: number): Promise<string | null>;
}
