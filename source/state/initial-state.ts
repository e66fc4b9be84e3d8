import type { Store } from '../store/store.ts';
import { documentOf } from './document/document.ts';
import { NO_SELECTION } from './panes/selection.ts';
import { NO_FOLDS, type Size, type Start, type State } from './state.ts';
import { queryView } from './views.ts';

export function initialState(store: Store, start: Start, size: Size): State {
  return {
    store,
    project: start.project,
    projectProblem: null,
    isOnScreen: false,
    start,
    size,
    input: {
      store,
      phase: 'reading',
      progress: null,
      notice: null,
      isFollowedFile: false,
      writer: null,
      time: 0,
    },
    run: null,
    filter: start.filter,
    selection: NO_SELECTION,
    panes: {
      focus: 'tasks',
      isZoomed: false,
      collapsed: new Set(),
      tops: { plays: 0, tasks: 0, hosts: 0 },
      needs: { rows: { plays: 1, tasks: 1, hosts: 1, result: 1 }, key: [] },
    },
    taskList: NO_FOLDS,
    hostList: { isGrouped: false, grouping: null, progress: null, folds: new Map(), opensAll: null },
    result: {
      location: null,
      document: documentOf([]),
      earlier: null,
      isJson: false,
      outcome: 'loading',
      attempt: 0,
      wanted: null,
    },
    wraps: true,
    views: start.query ? [queryView(start.query)] : [],
    jumps: [],
    closedTables: {},
    answers: {},
    findPrompt: null,
    matches: null,
    marked: null,
    toEdit: null,
    settling: null,
    edits: 0,
    message: '',
    chord: '',
    lastKey: '',
    queuedAction: null,
    isFollowing: true,
    seenUpTo: null,
    hasMouse: start.hasMouse,
    requests: start.hasMouse ? [{ type: 'setMouse', isOn: true }] : [],
  };
}
