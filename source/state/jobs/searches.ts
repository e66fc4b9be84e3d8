import { setTimeout as delay } from 'node:timers/promises';
import { FieldSearch } from '../../analysis/field/field-search.ts';
import { MOST_HITS, outputPattern, searchOutput, type Hit } from '../../analysis/output-search.ts';
import { pathOfEntry, resultJson } from '../../analysis/result-json.ts';
import { messageOf } from '../../util/limits.ts';
import { paced } from '../../util/pace.ts';
import { inSlices } from '../../util/incremental.ts';
import { literalPattern } from '../../util/words.ts';
import { previewNodes } from '../content/preview.ts';
import { labelled } from '../document/node.ts';
import { findMatchingNodes } from '../document/search.ts';
import { isLastRunOnly } from '../last-run.ts';
import { findLine } from '../raw-log/log-lines.ts';
import { nameSearchOf } from '../selectors.ts';
import { topView } from '../views.ts';
import type { Job } from './job.ts';

/** A search of all output waits this long before it starts, in case the user types another letter. */
const PAUSE_MILLISECONDS = 60;

/** A name search runs this long before it yields to the event loop, since yielding costs the key a second frame. */
const ONE_FRAME_MILLISECONDS = 35;

/** How often a search of all output shows what it has so far. */
const PROGRESS_MILLISECONDS = 200;

export const findNames: Job = (state) => {
  const view = topView(state);
  if (view?.name !== 'nameFinder') return null;
  const query = view.typed ?? '';
  return {
    key: [query, state.run, state.filter, state.store.revision],
    async run(report, signal) {
      const [search, pace] = [nameSearchOf(state), paced(signal, undefined, ONE_FRAME_MILLISECONDS)];
      report({ type: 'namesFound', query, matches: await inSlices(search.find(query), pace) });
      // Use the time before the first letter is typed to prepare the search.
      if (query === '') await inSlices(search.prepare(), paced(signal));
    },
  };
};

export const loadPreview: Job = (state) => {
  const view = topView(state);
  const match = view?.name === 'nameFinder' && view.matches[Math.min(view.cursor, view.matches.length - 1)];
  if (!match) return null;
  return {
    key: [match],
    async run(report) {
      const nodes = await previewNodes(state, match).catch((error: unknown) => [
        labelled('Could not load the result', 'warning', messageOf(error)),
      ]);
      report({ type: 'previewLoaded', match, nodes });
    },
  };
};

/** Searches all output, in a worker so that keys are still handled. A new search replaces the previous one. */
export const findOutput: Job = (state) => {
  const { run, store, filter } = state;
  const view = topView(state);
  if (view?.name !== 'outputFinder') return null;
  const query = view.typed ?? '';
  return {
    key: [query, view.isRegex, run, filter],
    async run(report, signal) {
      const hits: Hit[] = [];
      const show = (progress: number | null, problem: string | null = null) =>
        report({ type: 'outputSearched', search: { hits: hits.slice(0, MOST_HITS), progress, problem } });
      if (query === '') return show(null);
      // The search starts again when the whole log's run replaces this one.
      if (isLastRunOnly(state)) return show(0, 'The search starts once the whole log has been read.');
      try {
        const pattern = outputPattern(query, view.isRegex);
        show(0);
        await delay(PAUSE_MILLISECONDS, undefined, { signal });
        let shownAt = Date.now();
        for await (const batch of searchOutput({ run, runs: store.runs, filter, pattern, signal })) {
          for (const hit of batch.hits) hits.push(hit);
          if (signal.aborted || hits.length >= MOST_HITS) break;
          if (Date.now() - shownAt < PROGRESS_MILLISECONDS) continue;
          show(batch.progress);
          shownAt = Date.now();
        }
        show(null);
      } catch (error) {
        show(null, messageOf(error));
      }
    },
  };
};

export const findInRawLog: Job = (state) => {
  const view = topView(state);
  if (view?.kind !== 'rawLog' || !view.seeking) return null;
  const { log, typed, seeking } = view;
  return {
    key: [seeking],
    async run(report, signal) {
      const line = await findLine(log, literalPattern(typed ?? ''), seeking.from, seeking.direction, signal);
      report({ type: 'lineFound', line });
    },
  };
};

/** Searches the document in the top view, or the result pane if no view is open. */
export const findInDocument: Job = (state) => {
  const view = topView(state);
  const document = view ? view.kind === 'document' && view.document : state.result.document;
  if (!document || !document.seeking) return null;
  const { seeking, roots } = document;
  return {
    key: [seeking, roots],
    async run(report, signal) {
      const pace = paced(signal, () => report({ type: 'say', message: 'Searching…' }));
      report({ type: 'documentSearched', found: await inSlices(findMatchingNodes(document, seeking.query), pace) });
    },
  };
};

/** Lists the fields for the `.` finder. For a loop these are the fields of all items, even if one item is selected. */
export const listFields: Job = (state) => {
  const view = topView(state);
  if (view?.name !== 'fieldFinder') return null;
  const { task, entry } = view.location;
  const { entries } = task.run;
  return {
    key: [view.location],
    async run(report, signal) {
      const pace = paced(signal);
      const { value, remark } = await resultJson({ task, entry: entries.resultOf(entry) }, pace).catch(
        (error: unknown) => ({
          value: null,
          remark: `Could not load the result: ${messageOf(error)}`,
        }),
      );
      const search =
        value && (await inSlices(FieldSearch.of(value, pathOfEntry(entries, entries.culprit(entry))), pace));
      report({ type: 'fieldsListed', search, remark });
      if (search) await inSlices(search.prepare(), pace);
    },
  };
};

export const findFields: Job = (state) => {
  const view = topView(state);
  if (view?.name !== 'fieldFinder' || !view.search) return null;
  const { search } = view;
  const query = view.typed ?? '';
  return {
    key: [search, query],
    run: async (report, signal) =>
      report({ type: 'fieldsFound', query, fields: await inSlices(search.find(query), paced(signal)) }),
  };
};
