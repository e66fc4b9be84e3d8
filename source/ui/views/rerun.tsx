import type { ReactNode } from 'react';
import { isShownWhole } from '../../state/rerun-view.ts';
import type { RerunView } from '../../state/state.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import type { Hint } from '../parts/footer.tsx';
import { DocumentView } from './document-view.tsx';

/** The view that `y r` opens, with the commands or the limits that run the playbook again. */
export function Rerun({ view }: { view: RerunView }): ReactNode {
  const hints: Hint[] = [
    ['open', isShownWhole(useExplorer(), view) ? `copy ${view.choices[view.chosen]?.what}` : 'scroll down'],
    view.choices.length > 1 && ['nextPane', 'other hosts'],
  ];
  return <DocumentView title="Run again" document={view.document} hints={hints} />;
}
