// Measures which source code the tests reach, whether they import it or start the built program.
// usage: npm run coverage [-- TEST_FILE...]
//
// The tests run in a copy of the project in which Istanbul has added counters to the source. V8's own coverage is not
// used, because mapping it back from the bundle reports code that never ran as covered.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import coverage, { type FileCoverageData } from 'istanbul-lib-coverage';
import { createInstrumenter } from 'istanbul-lib-instrument';
import { createContext } from 'istanbul-lib-report';
import reports from 'istanbul-reports';

const HOME = resolve('.cache/coverage');
const [COPY, COUNTS, REPORT] = [join(HOME, 'project'), join(HOME, 'counts'), join(HOME, 'report')];
const ALL_TESTS = ['e2e', 'property', 'ui', 'unit', 'services'].flatMap((kind) =>
  readdirSync(join('test', kind)).flatMap((name) => (name.endsWith('.test.ts') ? join('test', kind, name) : [])),
);

/** One process's counters of statements, functions and branches, by file. */
type Counts = Record<string, Pick<FileCoverageData, 's' | 'f' | 'b'>>;

/**
 * Code that is put at the top of each source file. It saves a process's counters when the process exits, and before it
 * ends itself with a signal. A failed write is ignored, because some tests make every write fail.
 */
const SAVE_AT_EXIT = `
if (!globalThis.saveCoverage) {
  const [fs, kill] = [process.getBuiltinModule('node:fs'), process.kill.bind(process)];
  const path = ${JSON.stringify(COUNTS)} + '/' + process.pid + '-' + Date.now();
  globalThis.saveCoverage = () => {
    const counts = Object.entries(globalThis.__coverage__).map(([file, { s, f, b }]) => [file, { s, f, b }]);
    try {
      fs.writeFileSync(path, JSON.stringify(Object.fromEntries(counts)));
      fs.renameSync(path, path + '.json');
    } catch {}
  };
  process.on('exit', saveCoverage);
  process.kill = (...words) => (saveCoverage(), kill(...words));
}`;

/** Makes the copy, and returns each source file's list of statements, functions and branches. */
function copyWithCounters(): Map<string, FileCoverageData> {
  const files = String(execFileSync('git', ['ls-files', '--cached', '--others', '--exclude-standard', '-z']));
  const maps = new Map<string, FileCoverageData>();
  for (const file of files.split('\0').filter(Boolean)) {
    cpSync(file, join(COPY, file));
    if (!/^(?:cli\.tsx|source\/.*\.tsx?)$/.test(file)) continue;
    const options = {
      esModules: true,
      parserPlugins: ['typescript', 'importAttributes', ...(file.endsWith('x') ? ['jsx'] : [])],
      coverageGlobalScope: 'globalThis',
      coverageGlobalScopeFunc: false,
    };
    const instrumenter = createInstrumenter(options);
    const code = instrumenter.instrumentSync(readFileSync(file, 'utf8'), resolve(file));
    writeFileSync(join(COPY, file), `${SAVE_AT_EXIT}\n${code}`);
    maps.set(resolve(file), instrumenter.lastFileCoverage());
  }
  symlinkSync(resolve('node_modules'), join(COPY, 'node_modules'));
  return maps;
}

function addCounts(total: FileCoverageData, { s, f, b }: Counts[string]): void {
  for (const [id, count] of Object.entries(s)) total.s[id] = (total.s[id] ?? 0) + count;
  for (const [id, count] of Object.entries(f)) total.f[id] = (total.f[id] ?? 0) + count;
  for (const [id, counts] of Object.entries(b)) total.b[id] = counts.map((n, arm) => n + (total.b[id]?.[arm] ?? 0));
}

rmSync(HOME, { recursive: true, force: true });
mkdirSync(COUNTS, { recursive: true });
const totals = copyWithCounters();
const tests = process.argv.length > 2 ? process.argv.slice(2) : ALL_TESTS;
const inCopy = { cwd: COPY, stdio: 'inherit' } as const;
execFileSync('npm', ['run', '-s', 'build'], inCopy);
const flags = ['--import', 'tsx', '--test', '--test-concurrency=2', '--test-reporter=spec'];
process.exitCode = spawnSync(process.execPath, [...flags, ...tests], inCopy).status ?? 1;

for (const name of readdirSync(COUNTS).filter((each) => each.endsWith('.json'))) {
  const counts = JSON.parse(readFileSync(join(COUNTS, name), 'utf8')) as Counts;
  for (const [path, total] of totals) if (counts[path]) addCounts(total, counts[path]);
}
const context = createContext({ dir: REPORT, coverageMap: coverage.createCoverageMap(Object.fromEntries(totals)) });
for (const kind of ['html', 'json', 'text-summary'] as const) reports.create(kind).execute(context);
console.log(`To see each line, open ${join(REPORT, 'index.html')}`);
