import { araServer } from './ara/server.ts';
import { awxOtherPages } from './awx/other-pages.ts';
import { awxServer } from './awx/server.ts';
import { Disk } from './disk/disk.ts';
import { ciPages } from './http/ci-pages.ts';
import type { Source } from './source.ts';

/** All sources, in the order in which they are tried. `Disk` accepts any name, so it comes last. */
export const createSources = (): Source[] => [ciPages, awxServer, awxOtherPages, araServer, new Disk()];
