import type { ReactNode } from 'react';
import type { Document } from '../../state/document/document.ts';
import { bodySize, viewSize } from '../../state/notices.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { Footer, type Hint } from '../parts/footer.tsx';
import { Pane } from '../parts/pane.tsx';
import { describePosition, Tree } from '../parts/tree.tsx';

interface Props {
  title: string;
  document: Document;
  hints?: Hint[];
}

/** A document that fills the screen: the help, a run's details, or two results compared. */
export function DocumentView({ title, document, hints }: Props): ReactNode {
  const state = useExplorer();
  const position = describePosition(document, { ...viewSize(state), wraps: state.wraps });
  return (
    <>
      <Pane slot={{ ...bodySize(state), border: 'rule' }} isFocused title={title} detail={position}>
        <Tree document={document} />
      </Pane>
      <Footer hints={hints ?? [position !== '' && ['pageDown', 'more'], ['find', 'find'], ['copyValue', 'copy']]} />
    </>
  );
}
