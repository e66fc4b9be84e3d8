// The tests' stand-in server and files. They have no type annotations, so the parts used here are declared here.
import type { IncomingMessage, ServerResponse } from 'node:http';

type Answer = (url: URL, response: ServerResponse, request: IncomingMessage) => unknown;

interface AwxModule {
  awx: (jobs: object[]) => Answer;
  awxJob: (id: number, fields: object, recording: string) => object;
}

interface HttpModule {
  serve: (owner: { after: (close: () => void) => void }, answer: Answer) => Promise<{ address: string }>;
}

const load = <Module>(name: string) => import(`../../test/support/${name}`) as Promise<Module>;

export const { awx, awxJob } = await load<AwxModule>('awx.ts');
export const { serve } = await load<HttpModule>('http.ts');
export const { folderWith } = await load<{ folderWith: (files: Record<string, string>) => string }>('read.ts');
