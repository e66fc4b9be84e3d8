import { useMemo, type ReactNode } from 'react';
import { matching } from '../../analysis/fuzzy.ts';
import { COMMAND_GROUPS, type Binding } from '../../state/keys.ts';
import type { TableView } from '../../state/state.ts';
import { Span } from '../parts/span.tsx';
import { Table } from '../parts/table.tsx';

const COMMANDS = Object.values(COMMAND_GROUPS)
  .flatMap((group) => Object.values<Binding>(group))
  .filter((binding) => binding !== COMMAND_GROUPS.Find.commands);

const KEYS_WIDTH = 12;

/** The command whose key was typed, then those whose words match, the best first. */
function commandsFor(query: string): Binding[] {
  const byKey = COMMANDS.filter(({ keys }) => keys.includes(query));
  return [...new Set([...byKey, ...matching(COMMANDS, ({ help }) => help, query)])];
}

/** Every view and command by name, with its key. */
export function CommandMenu({ view }: { view: TableView }): ReactNode {
  const query = view.typed?.trim() ?? '';
  const commands = useMemo(() => commandsFor(query), [query]);
  return (
    <Table
      view={view}
      title="Views and commands"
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
      empty="No command matches."
      openLabel="do it"
      onOpen={({ action }) => [{ type: 'closeView' }, { type: 'queue', action }]}
    />
  );
}
