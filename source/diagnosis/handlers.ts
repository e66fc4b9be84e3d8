// MOVE-CALLERS: this file goes once its callers ask `endingOf`.
import type { Run } from '../store/run.ts';
import { endingOf } from './ending/ending.ts';

export const pendingHandlers = (run: Run) => endingOf(run).lostHandlers();
