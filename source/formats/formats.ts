import type { Store } from '../store/store.ts';
import { araDatabase } from './ara/database.ts';
import { araPage } from './ara/page.ts';
import { araServer } from '../sources/ara/server.ts';
import { awxOtherPages } from '../sources/awx/other-pages.ts';
import { SavedPagesReader } from './awx/saved-pages.ts';
import { awxServer } from '../sources/awx/server.ts';
import { CallbackJsonReader } from './callback-json/reader.ts';
import type { JsonReader, PlaceFormat, WholeFormat } from './format.ts';
import { ciPages } from '../sources/http/ci-pages.ts';
import { NavigatorReader } from './navigator/reader.ts';
import { runnerDirectory } from './runner/directory.ts';
import { RunnerReader } from './runner/reader.ts';
import { ZuulJsonReader } from './zuul/reader.ts';

/** Every format but text, which is whatever none of these claims. In each list the first to claim an input gets it. */
export const FORMATS: {
  places: PlaceFormat[];
  whole: WholeFormat[];
  json: (new (store: Store) => JsonReader)[];
} = {
  places: [ciPages, awxServer, awxOtherPages, araServer, runnerDirectory],
  whole: [araDatabase, araPage],
  json: [CallbackJsonReader, RunnerReader, SavedPagesReader, NavigatorReader, ZuulJsonReader],
};
