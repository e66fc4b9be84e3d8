// usage: node probe.mjs RESULTS PROJECT INPUT... Writes a `Measures` for each input to RESULTS, as JSON.
import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { parseOptions, type Options } from '../../../source/command/options.ts';
import { print, printRetryHosts } from '../../../source/command/print.ts';
import { Loader } from '../../../source/load.ts';
import { costOf, type Cost } from './clock.ts';
import { REPORTS } from './steps.ts';
import { tour } from './tour.ts';

export interface Measures {
  reading: Cost;
  keys: Record<string, Cost>;
  reports: Record<string, Cost>;
  /** The process's peak memory so far, less its peak at the start. */
  peakMegabytes: number;
}

const [results = '', project = '', ...inputs] = process.argv.slice(2);
const peakMegabytes = () => process.resourceUsage().maxRSS / 1000;
const megabytesAtStart = peakMegabytes();

function optionsOf(flags: string, input: string): Options {
  process.argv.splice(2, Infinity, ...flags.split(' '), '--project', project, input);
  return parseOptions();
}

async function measure(input: string): Promise<Measures> {
  const loader = new Loader([input]);
  const reading = await costOf(() => loader.load());

  // The views come first, so that no key finds its work done by a report. The explorer collects garbage sooner.
  setFlagsFromString('--heap-growing-percent=25');
  const keys = await tour(loader, optionsOf('--summary', input));
  setFlagsFromString('--heap-growing-percent=0');

  const reports: Record<string, Cost> = {};
  for (const flags of REPORTS) {
    const options = optionsOf(flags, input);
    reports[flags] = await costOf(() => (options.report === 'retry' ? printRetryHosts : print)(loader, options));
  }
  return { reading, keys, reports, peakMegabytes: peakMegabytes() - megabytesAtStart };
}

const all = [];
for (const input of inputs) all.push(await measure(input));
writeFileSync(results, JSON.stringify(all));
