import { appendFileSync, readFileSync } from 'node:fs';
import { FORMAT } from '../formats/recording/manifest.ts';
import { isPrivate } from '../sources/disk/own-store.ts';
import type { Debt, Payment } from '../store/debt.ts';
import { asNumber, asObject, asObjects, asString, asStrings, isObject, type JsonObject } from '../util/json-value.ts';
import { tryParseJson } from '../util/json.ts';

// The ledger's file, which has one entry on each line. docs/recording-format.md describes it.

export interface Entry {
  /**
   * The path within the store of the recording that this entry is for. Absent if the user marked a debt as dealt with,
   * or if the recording is outside the store.
   */
  recording?: string;
  debts: Debt[];
  payments: Payment[];
}

/** Reads the ledger. A line that a full disk cut short is skipped, so its recording will be entered again. */
export function readEntries(file: string): Entry[] {
  // The file says which handlers to run, so it counts only if nobody else can have written it.
  const lines = isPrivate(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return lines
    .map((line) => asObject(tryParseJson(line)))
    .filter(({ version }) => version === FORMAT.version)
    .map(({ recording, debts, payments }) => ({
      recording: asString(recording) ?? undefined,
      debts: asObjects(debts).map(debtIn),
      payments: asObjects(payments).map((fields) => ({ ...commonFieldsIn(fields), key: asString(fields.key) ?? '' })),
    }));
}

/** Appends an entry. The newline is written before it, so that a line that was cut short cannot spoil this one. */
export function appendEntry(file: string, entry: Entry): void {
  appendFileSync(file, `\n${JSON.stringify({ version: FORMAT.version, ...entry })}`, { mode: 0o600 });
}

const commonFieldsIn = ({ deployment, hosts, time }: JsonObject) => ({
  deployment: asString(deployment) ?? '',
  hosts: asStrings(hosts),
  time: asNumber(time) ?? 0,
});

function debtIn(fields: JsonObject): Debt {
  const { kind, name, play, trigger, source, notifies, since } = fields;
  return {
    ...commonFieldsIn(fields),
    kind: kind === 'handler' ? kind : 'task',
    name: asString(name) ?? '',
    play: asString(play) ?? '',
    trigger: isObject(trigger)
      ? {
          name: asString(trigger.name) ?? '',
          file: asString(trigger.file) ?? '',
          occurrence: asNumber(trigger.occurrence) ?? 1,
        }
      : null,
    source: asString(source),
    notifies: asStrings(notifies),
    since: asString(since) ?? '',
  };
}
