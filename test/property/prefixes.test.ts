import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { KINDS, STRATEGIES } from '../support/kinds.ts';
import { seeded } from '../../scripts/random.ts';
import {
  fixture,
  folderWith,
  jsonOf,
  log,
  resultLines,
  playbill,
  recorded,
  resultsOf,
  runOf,
  runsOf,
  saved,
  storeOf,
  tasksOf,
} from '../support/read.ts';

const iso = (line) => new Date(Date.UTC(2025, 0, 31, 23, 59, 0) + line * 1000).toISOString();

const WRAPPERS = {
  Jenkins: (line) => `${iso(line).slice(11, 19)}  `,
  'Jenkins pipeline': (line) => `[${iso(line)}] `,
  'GitHub Actions': (line) => `deploy\tRun the playbook\t${iso(line)} `,
  GitLab: (line) => `${iso(line)} 01O `,
  Azure: (line) => `${iso(line).replace('Z', '1234Z')} `,
  Zuul: (line) => `${iso(line).replace('T', ' ').replace('Z', '000')} | primary | `,
  Packer: () => '    amazon-ebs.base: ',
  Vagrant: () => '==> default: ',
  Terraform: () => 'null_resource.app[0] (local-exec): ',
  Molecule: () => '  │ ',
  'docker compose': () => 'ansible-1  | ',
  BuildKit: (line) => `#12 ${(line / 7).toFixed(line > 70 ? 2 : 3)} `,
  journald: (line) => `Jan 31 ${iso(line).slice(11, 19)} jump1 ansible-pull[4711]: `,
  'e-mail': () => '> > ',
  'a bug tracker': () => '>',
  'a review diff': () => '+',
  Markdown: () => '    ',
  'cat -n': (line) => `${String(line).padStart(6)}\t`,
};

const SAMPLES = [
  'kinds.log',
  'kinds.colour.log',
  'kinds.vvvv.log',
  'kinds.yaml.log',
  'kinds.result-yaml.log',
  'kinds.debug.log',
  'kinds.new.log',
  'kinds.cowsay.log',
  'kinds.json.log',
  'kinds.jsonl.log',
  'concurrent.log',
  'strategies.log',
  'diff.log',
  'ad-hoc.log',
  'broken.log',
  'kinds.unixy.log',
  'kinds.unixy.plain.log',
  'kinds.counter_enabled.log',
  'kinds.timestamp.log',
];

const mapLines = (text, change) =>
  text
    .replace(/\n$/, '')
    .split('\n')
    .map((line, index) => `${change(line, index + 1)}\n`)
    .join('');
const wrap = (text, prefix) => mapLines(text, (line, number) => prefix(number) + line);

/** A prefix may add times, and nothing else. */
const timeless = (runs) =>
  JSON.parse(
    JSON.stringify(runs, (key, value) => (['duration', 'started', 'Started'].includes(key) ? undefined : value)),
  );

for (const [name, prefix] of Object.entries(WRAPPERS)) {
  test(`the prefix of ${name} changes no run`, async () => {
    for (const sample of SAMPLES) {
      assert.deepEqual(
        timeless(await runsOf(wrap(recorded(sample), prefix))),
        timeless(await runsOf(recorded(sample))),
        sample,
      );
    }
  });
}

test('a prefix that was never seen changes no run', async () => {
  for (let seed = 1; seed <= 60; seed++) {
    const { pick, below } = seeded(seed);
    const parts = Array.from({ length: 1 + below(4) }, () => {
      const field = pick([
        () => 'job',
        () => 'Шаг',
        () => 'node-7',
        (line) => line * 13,
        iso,
        (line) => 1_700_000_000 + line,
        () => '10.0.0.7',
      ]);
      const [open, close] = pick([
        ['', ' '],
        ['[', '] '],
        ['(', '): '],
        ['', ' | '],
        ['<', '> '],
        ['', '\t'],
        ['» ', ' ┆ '],
      ]);
      return (line) => `${open}${field(line)}${close}`;
    });
    const sample = recorded(pick(SAMPLES));
    const wrapped = wrap(sample, (line) => parts.map((part) => part(line)).join(''));
    assert.deepEqual(timeless(await runsOf(wrapped)), timeless(await runsOf(sample)), `seed ${seed}`);
  }
});

test('neither chunk boundaries, nor colour, nor CRLF changes a run', async () => {
  for (const [seed, sample] of SAMPLES.entries()) {
    const { below, pick } = seeded(seed + 1);
    const text = recorded(sample);
    const expected = await runsOf(text);
    for (const most of [3, 200, 5000])
      assert.deepEqual(await runsOf(text, () => 1 + below(most)), expected, `${sample} in chunks`);
    assert.deepEqual(
      await runsOf(mapLines(text, (line) => `\x1b[${pick(['0;32', '1;31', '38;5;208'])}m${line}\x1b[0m`)),
      expected,
      `${sample} in colour`,
    );
    assert.deepEqual(await runsOf(text.replaceAll('\n', '\r\n')), expected, `${sample} with CRLF`);
  }
});

for (const sample of ['kinds.log', 'kinds.yaml.log', 'kinds.debug.log', 'kinds.new.log']) {
  test(`${sample} cut at any byte keeps every complete result, and is never passed`, async () => {
    const bytes = Buffer.from(recorded(sample));
    const entriesOf = (run) =>
      resultsOf(run).flatMap(({ host, items, line, data }) =>
        items.length > 0 ? items.map((item) => ({ host, ...item })) : [{ host, line, data }],
      );
    const whole = entriesOf(await runOf(bytes));
    const { below } = seeded(7);
    for (let end = 100; end < bytes.length; end += sample === 'kinds.log' ? 1 : 1 + below(12)) {
      const part = bytes.subarray(0, end);
      const lineCount = part.toString().split('\n').length;
      const runs = await runsOf(part);
      const kept = new Map(runs.flatMap(entriesOf).map((entry) => [`${entry.host} ${entry.line}`, entry]));
      for (const { host, line, data } of whole.filter((entry) => entry.line < lineCount)) {
        assert.ok(kept.has(`${host} ${line}`), `line ${line}, cut at ${end}`);
        if (whole.some((later) => later.line > line && later.line < lineCount))
          assert.deepEqual(kept.get(`${host} ${line}`).data, data);
      }
      assert.ok(
        runs.every((run) => run.status !== 'ok'),
        `cut at ${end}`,
      );
    }
  });
}

test("another program's lines may be mixed in, also inside a body, and empty lines dropped", async () => {
  const mixed = mapLines(
    recorded('kinds.vvvv.log'),
    (line, number) =>
      (line && `app (local-exec): ${line}`) + (number % 5 ? '' : '\napp: Still creating... [10s elapsed]'),
  );
  const dataOf = (run) => resultsOf(run).map(({ data }) => data);
  assert.deepEqual(dataOf(await runOf(mixed)), dataOf(await runOf(recorded('kinds.vvvv.log'))));
});

test('two jobs that print at once are two runs', async () => {
  const [first, second] = ['kinds.yaml.log', 'strategies.log'].map((name, index) =>
    wrap(recorded(name), () => `web_${index + 1} | `).split('\n'),
  );
  const woven = first.flatMap((line, index) => [line, ...second.slice(index, index + 1)]).join('\n');
  assert.deepEqual((await runsOf(woven)).map(resultLines).toSorted(), [KINDS, STRATEGIES].toSorted());
});

test('a prefix whose words change is still one prefix', async () => {
  const run = await runOf(
    wrap(
      recorded('kinds.colour.log'),
      (line) => `req-${(line * 2654435761).toString(36)} ${line % 2 ? 'INFO' : 'WARN'}: `,
    ),
  );
  assert.deepEqual(resultLines(run), KINDS);
});

const DAMAGE = {
  "Packer's commas": (text) =>
    wrap(text.replaceAll(',', '%!(PACKER_COMMA)'), (line) => `${1_700_000_000 + line},,ui,message,    docker: `),
  'colour that lost its escape': (text) => text.replaceAll('\x1b', ''),
  'colour that cat -v spelt out': (text) => text.replaceAll('\x1b', '^['),
  'no-break spaces': (text) => text.replaceAll(' ', '\u00a0'),
};

for (const [name, damage] of Object.entries(DAMAGE)) {
  test(`${name}: mended`, async () => {
    const text = recorded('kinds.colour.log');
    assert.deepEqual(timeless(await runsOf(damage(text))), timeless(await runsOf(text)));
  });
}

test('no-break spaces in one line alone: mended, also inside or right after an error', async () => {
  for (const name of ['faults.new.log', 'kinds.new.log', 'broken.log', 'broken.new.log']) {
    const lines = recorded(name).split('\n');
    const clean = await runsOf(lines.join('\n'));
    const own = lines.flatMap((line, at) => (/^(?:fatal:|failed:|Origin:|PLAY RECAP|The error)/.test(line) ? at : []));
    assert.ok(own.length > 0);
    for (const at of own) {
      const pasted = lines.with(at, lines[at].replaceAll(' ', '\u00a0'));
      assert.deepEqual(await runsOf(pasted.join('\n')), clean, `${name}, line ${at + 1}`);
    }
  }
});

test('a no-break space in what a task printed stays', async () => {
  const msg = 'cannot parse failed:\u00a0true';
  const run = await runOf(log([['Check', `fatal: [a]: FAILED! => {"msg": "${msg}"}`]]));
  assert.equal(resultsOf(run)[0].data.msg, msg);
});

test("Markdown's backslashes: mended", async () => {
  const text = recorded('strategies.log');
  assert.deepEqual(await runsOf(text.replace(/[[\]*_>]/g, '\\$&')), await runsOf(text));
});

test('times in the prefix give durations, also across midnight and with late banners', async () => {
  const timed = (lines) => lines.map(([time, line]) => `${time}  ${line}\n`).join('');
  const durations = async (lines) => tasksOf(await runOf(timed(lines))).map((task) => task.duration);
  const [play, a, b, recap] = ['PLAY [P] ***', 'TASK [A] ***', 'TASK [B] ***', 'PLAY RECAP ***'];
  assert.deepEqual(
    await durations([
      ['23:59:50', play],
      ['23:59:50', a],
      ['00:00:02', 'ok: [h]'],
      ['00:00:02', b],
      ['00:00:05', 'ok: [h]'],
      ['00:00:05', recap],
    ]),
    [12, 3],
  );
  assert.deepEqual(
    await durations([
      ['10:00:00', play],
      ['10:00:12', a],
      ['10:00:12', 'ok: [h]'],
      ['10:00:15', b],
      ['10:00:15', 'ok: [h]'],
      ['10:00:15', recap],
    ]),
    [12, 3],
  );
});

const utf16 = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
const SAVED = {
  'a byte-order mark': (text) => `\ufeff${text}`,
  "PowerShell's UTF-16": utf16,
  'big-endian UTF-16': (text) => utf16(text).swap16(),
  gzip: (text) => gzipSync(text),
  'gzip of UTF-16': (text) => gzipSync(utf16(text)),
  'carriage returns alone': (text) => text.replaceAll('\n', '\r'),
  'no last newline': (text) => text.trimEnd(),
  'no trailing blanks': (text) => text.replace(/ +$/gm, ''),
};

for (const [name, save] of Object.entries(SAVED)) {
  test(`a file with ${name} gives the same run`, async () => {
    const read = async (content) => jsonOf(await storeOf(saved('run.log', content)));
    for (const text of [fixture('demo.log'), ...['kinds.yaml.log', 'broken.log', 'broken.new.log'].map(recorded)])
      assert.equal(await read(save(text)), await read(text));
  });
}

test('an ad-hoc command with carriage returns alone gives the same run', async () => {
  const text = 'a | CHANGED | rc=0 >>\nup\nb | FAILED | rc=1 >>\ndown\n';
  const run = await runOf(text.replaceAll('\n', '\r'));
  assert.equal(run.status, 'failed');
  assert.deepEqual(run, await runOf(text));
});

test('lines padded with blanks give the same run', async () => {
  const text = recorded('kinds.yaml.log');
  assert.deepEqual(await runsOf(mapLines(text, (line) => line.padEnd(120))), await runsOf(text));
});

test('lines padded with blanks give the same causes and sources', () => {
  const summary = (text) => {
    const { status, stdout } = playbill(['--summary', '--project', folderWith({}), '-'], { input: text });
    assert.equal(status, 0);
    return stdout;
  };
  const padded = (text) => mapLines(text, (line) => `${line.padEnd(199)} `);
  for (const name of ['kinds.new.log', 'kinds.debug.log', 'ad-hoc.log'])
    assert.equal(summary(padded(recorded(name))), summary(recorded(name)), name);
  assert.match(summary(padded(recorded('kinds.new.log'))), /Source: \/tmp\/shop\/kinds\.yml:69$/m);
  const wrapped = 'TASK [Mount] ***\nfatal: [a]: FAILED! => {"msg": "The volume is in use by\nanother host"}\n';
  assert.match(summary(padded(wrapped)), /in use by another host/);
});

test("blanks at the end of a command's own lines stay", async () => {
  const run = await runOf('a | CHANGED | rc=0 >>\nname  \nsize \n');
  assert.equal(resultsOf(run)[0].data.stdout, 'name  \nsize ');
});

test('invalid bytes spoil only themselves', async () => {
  const run = await runOf(
    Buffer.from(log([['caf\xe9', 'ok: [a] => {"msg": "\xff"}', 'ok: [b] => {"msg": "fine"}']]), 'latin1'),
  );
  assert.deepEqual(
    [tasksOf(run)[0].name, ...resultsOf(run).map(({ data }) => data.msg)],
    ['caf\ufffd', '\ufffd', 'fine'],
  );
});

test('gzip that is cut off is read as far as it goes, and says so', async () => {
  const whole = gzipSync(fixture('demo-earlier.log'));
  const [run] = JSON.parse(await jsonOf(await storeOf(saved('cut.gz', whole.subarray(0, whole.length / 2))))).runs;
  assert.ok(resultsOf(run).length > 5);
  assert.notEqual(run.status, 'ok');
  assert.match(run.caveats[0], /gzip data is cut off/);
});
