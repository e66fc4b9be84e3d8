import type { ReactNode } from 'react';
import type { QueryView, View as ViewState } from '../../state/state.ts';
import { Changes } from './changes.tsx';
import { CommandMenu } from './command-menu.tsx';
import { Comparison } from './comparison.tsx';
import { DocumentView } from './document-view.tsx';
import { Failures } from './failures.tsx';
import { FieldFinder } from './field-finder.tsx';
import { Field } from './field.tsx';
import { History } from './history/history.tsx';
import { HostPicker } from './host-picker.tsx';
import { Fleet } from './hosts/fleet.tsx';
import { Hosts } from './hosts/hosts.tsx';
import { NameFinder } from './name-finder.tsx';
import { OutputFinder } from './output-finder.tsx';
import { Places } from './places.tsx';
import { DryRunComparison } from './dry-run-comparison.tsx';
import { RawLog } from './raw-log.tsx';
import { Rerun } from './rerun.tsx';
import { RunMenu } from './run-menu.tsx';
import { StatusMenu } from './status-menu.tsx';
import { Timeline } from './timeline/timeline.tsx';
import { Timings } from './timings.tsx';
import { Warnings } from './warnings.tsx';

/** Draws the view that is open over the panes. */
export function View({ view }: { view: ViewState }): ReactNode {
  if (view.kind === 'table' && 'query' in view) return <QueryTable view={view} />;
  switch (view.name) {
    case 'variants':
      return <DocumentView title="All variants" document={view.document} />;
    case 'rerun':
      return <Rerun view={view} />;
    case 'places':
      return <Places view={view} />;
    case 'nameFinder':
      return <NameFinder view={view} />;
    case 'outputFinder':
      return <OutputFinder view={view} />;
    case 'fieldFinder':
      return <FieldFinder view={view} />;
    case 'commands':
      return <CommandMenu view={view} />;
    case 'statusMenu':
      return <StatusMenu view={view} />;
    case 'runMenu':
      return <RunMenu view={view} />;
    case 'rawLog':
      return <RawLog view={view} />;
    case 'help':
      return <DocumentView title="Keys" document={view.document} />;
    case 'details':
      return <DocumentView title="This run" document={view.document} />;
    case 'resultDiff':
      return <DocumentView title="Two results compared" document={view.document} />;
  }
}

function QueryTable({ view }: { view: QueryView }): ReactNode {
  const { query } = view;
  switch (query.name) {
    case 'failures':
      return <Failures view={view} />;
    case 'changes':
      return <Changes view={view} />;
    case 'field':
      return <Field view={view} query={query} />;
    case 'history':
      return <History view={view} query={query} />;
    case 'comparison':
      return <Comparison view={view} query={query} />;
    case 'dry-run':
      return <DryRunComparison view={view} query={query} />;
    case 'timings':
      return <Timings view={view} />;
    case 'timeline':
      return <Timeline view={view} />;
    case 'hosts':
      return <Hosts view={view} />;
    case 'fleet':
      return <Fleet view={view} />;
    case 'warnings':
      return <Warnings view={view} />;
    case 'hostPicker':
      return <HostPicker view={view} />;
  }
}
