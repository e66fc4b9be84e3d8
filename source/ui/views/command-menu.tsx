import { useMemo, useState, type ReactNode } from 'react';
import { matching } from '../../analysis/fuzzy.ts';
import { availableCommands } from '../../state/command-menu.ts';
import type { Binding } from '../../state/keys.ts';
import type { TableView } from '../../state/state.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { Span } from '../parts/span.tsx';
import { Table } from '../parts/table.tsx';

const KEYS_WIDTH = 5;

/** The command whose key was typed, then those whose words match, the best first. */
function commandsFor(all: Binding[], query: string): Binding[] {
  const byKey = all.filter(({ keys }) => keys.includes(query));
  return [...new Set([...byKey, ...matching(all, ({ help }) => help, query)])];
}

/** The `:` menu, which lists the views and actions by name, each with its key. */
export function CommandMenu({ view }: { view: TableView }): ReactNode {
  const query = view.typed?.trim() ?? '';
  const state = useExplorer();
  // The rows must not move under the cursor while a live run grows.
  const [all] = useState(() => availableCommands(state));
  const commands = useMemo(() => commandsFor(all, query), [all, query]);
  return (
    <Table
      view={view}
      title="Views and actions"
      promptLabel=":"
      rows={commands}
      textOf={({ help }) => help}
      renderRow={({ keys, help }, width) => (
        <>
          <Span tone="strong" width={KEYS_WIDTH}>
            {keys.join(' ')}
          </Span>
          <Span width={width - KEYS_WIDTH}>{help}</Span>
        </>
      )}
      empty="No view or action that applies here matches. Press Esc, then ? to see all keys."
      openLabel="choose"
      onOpen={({ action }) => [{ type: 'closeView' }, { type: 'queue', action }]}
    />
  );
}
