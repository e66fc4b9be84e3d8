// The tests' terminal and stand-in server. They have no type annotations, so the parts used here are declared here.
import type { IncomingMessage, ServerResponse } from 'node:http';

export interface Terminal {
  readonly screen: string;
  send(keys: string): void;
  waitFor(text: string): Promise<void>;
  close(): Promise<unknown>;
}

type Answer = (url: URL, response: ServerResponse, request: IncomingMessage) => unknown;

interface PtyModule {
  BUNDLE: string;
  quote: (word: string) => string;
  Pty: { run(command: string, options: { width: number; height: number; cwd: string }): Promise<Terminal> };
}

interface AwxModule {
  awx: (jobs: object[]) => Answer;
  awxJob: (id: number, fields: object, recording: string) => object;
}

interface HttpModule {
  serve: (owner: { after: (close: () => void) => void }, answer: Answer) => Promise<{ address: string }>;
}

const load = <Module>(name: string) => import(`../../test/support/${name}`) as Promise<Module>;

export const { BUNDLE, Pty, quote } = await load<PtyModule>('pty.mjs');
export const { awx, awxJob } = await load<AwxModule>('awx.ts');
export const { serve } = await load<HttpModule>('http.ts');
export const { folderWith } = await load<{ folderWith: (files: Record<string, string>) => string }>('read.ts');
