import type { Store } from '../store/store.ts';
import { araDatabase } from './ara/database.ts';
import { araPage } from './ara/page.ts';
import { araServer } from './ara/server.ts';
import { CallbackJsonReader } from './callback-json/reader.ts';
import type { JsonReader, PlaceFormat, WholeFormat } from './format.ts';
import { NavigatorReader } from './navigator/reader.ts';
import { runnerDirectory } from './runner/directory.ts';
import { RunnerReader } from './runner/reader.ts';

/** Every format but text, which is whatever none of these claims. */
export const FORMATS: {
  places: PlaceFormat[];
  whole: WholeFormat[];
  json: (new (store: Store) => JsonReader)[];
} = {
  places: [araServer, runnerDirectory],
  whole: [araDatabase, araPage],
  json: [CallbackJsonReader, RunnerReader, NavigatorReader],
};
