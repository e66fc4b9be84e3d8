import type { ReactNode } from 'react';
import type { Document } from '../../state/document/document.ts';
import { bodySize, viewSize } from '../../state/notices.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { Footer } from '../parts/footer.tsx';
import { Pane } from '../parts/pane.tsx';
import { describePosition, Tree } from '../parts/tree.tsx';

/** A document that fills the screen: the help, a run's details, or two results compared. */
export function DocumentView({ title, document }: { title: string; document: Document }): ReactNode {
  const state = useExplorer();
  const position = describePosition(document, viewSize(state), state.wraps);
  return (
    <>
      <Pane slot={{ ...bodySize(state), border: 'rule' }} isFocused title={title} detail={position}>
        <Tree document={document} />
      </Pane>
      <Footer hints={[position !== '' && ['pageDown', 'more'], ['find', 'search'], ['copyValue', 'copy']]} />
    </>
  );
}
