import { SourceMap, type SourceMapPayload, type SourceMapping } from 'node:module';
import type { Launcher } from '../launcher/launch.ts';
import { unpackBundled } from '../util/packed.ts';
import { printableLines } from '../util/printable.ts';
import { VERSION } from '../util/version.ts';

/** The launcher, which the bundle receives as a parameter. Undefined when playbill runs from source. */
declare const LAUNCHER: Launcher | undefined;

/** What playbill prints about an error that it did not expect. */
export function crashReport(error: unknown): string {
  const trace = withSourceLines((error instanceof Error && error.stack) || String(error));
  return (
    `playbill: internal error; please report it: ${printableLines(trace).join('\n')}\n` +
    `playbill ${VERSION}, Node ${process.version}, ${process.platform} ${process.arch}\n`
  );
}

/** Turns a frame of the minified bundle, such as `at nk (playbill:3069:433)`, into `at source/load.ts:57`. */
function withSourceLines(trace: string): string {
  if (typeof LAUNCHER === 'undefined') return trace;
  const payload = String(unpackBundled(LAUNCHER.packedSourceMap()));
  const map = new SourceMap(JSON.parse(payload) as SourceMapPayload);
  return trace.replace(
    /^ {4}at (?:async )?(?:.* \()?playbill:(\d+):(\d+)\)?$/gm,
    (frame, line: string, column: string) => {
      const { originalSource, originalLine = 0 }: Partial<SourceMapping> = map.findEntry(
        Number(line) - 1,
        Number(column) - 1,
      );
      return originalSource ? `    at ${originalSource}:${originalLine + 1}` : frame;
    },
  );
}
