import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { awxPages, navigatorArtifact } from './events.ts';
import { fixturePath } from './read.ts';

const files = ['recorded', 'written'].flatMap((folder) =>
  readdirSync(fixturePath(folder), { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => ({ name, content: readFileSync(fixturePath(`${folder}/${name}`)) })),
);

/** At least one readable input of every format that is a file. */
export const SAMPLES = [
  ...files
    .filter(({ name }) => !/selective|dense/.test(name))
    .map(({ name, content }) => ({ name, content: name.endsWith('.gz') ? gunzipSync(content) : content })),
  { name: 'demo.log', content: readFileSync(fixturePath('demo.log')) },
  { name: 'awx.json', content: Buffer.from(JSON.stringify(awxPages(1000)[0], null, 1)) },
  { name: 'navigator.json', content: Buffer.from(JSON.stringify(navigatorArtifact('2.0.0'), null, 1)) },
];

export const YAML_QUOTE = [
  '',
  "The error appears to be in '/srv/site.yml': line 4, column 9, but may",
  'be elsewhere in the file depending on the exact syntax problem.',
  '',
  'The offending line appears to be:',
  '',
  '  - name: Fail if the port is not allowed',
  '    msg: {{ reason }}',
  '         ^ here',
  'We could be wrong, but this one looks like it might be an issue with',
  'missing quotes. Always quote template expression brackets when they',
  'start a value.',
];

export const CRASH = `Traceback (most recent call last):
  File "/opt/venv/bin/ansible-playbook", line 8, in <module>
    sys.exit(main())
             ^^^^^^
MemoryError: out of room
`;
