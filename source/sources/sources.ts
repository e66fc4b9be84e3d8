import { araServer } from './ara/server.ts';
import { awxOtherPages } from './awx/other-pages.ts';
import { awxServer } from './awx/server.ts';
import { Disk } from './disk/disk.ts';
import { ciPages } from './http/ci-pages.ts';
import type { Source } from './source.ts';

/** The first that recognises a name gets it, and the disk takes any. */
export const createSources = (): Source[] => [ciPages, awxServer, awxOtherPages, araServer, new Disk()];
