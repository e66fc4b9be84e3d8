import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hostMatcher, hostPattern } from '../../source/analysis/filter.ts';
import { FuzzyIndex } from '../../source/analysis/fuzzy.ts';

const NAMES = [
  'Pre-fetch the base image',
  'Install nginx',
  'Check that redis is installed',
  'Restart the broker',
  'Restart Docker',
  'Wait for the load balancer',
  'Open port 8080',
  'Open port 8081',
  'nginx : Write the nginx configuration',
  'Déployer le site',
];

const QUERIES = {
  dokcer: 'Restart Docker',
  'wiat balncer': 'Wait for the load balancer',
  'balancer wait': 'Wait for the load balancer',
  prefetch: 'Pre-fetch the base image',
  installnginx: 'Install nginx',
  'ld balancer': 'Wait for the load balancer',
  instngx: 'Install nginx',
  'wrt ngx': 'nginx : Write the nginx configuration',
  deployer: 'Déployer le site',
  'load-balancer': 'Wait for the load balancer',
  'port 8081': 'Open port 8081',
};

for (const [query, name] of Object.entries(QUERIES)) {
  test(`"${query}" finds "${name}" and nothing else`, () => {
    assert.deepEqual(
      new FuzzyIndex(NAMES).search(query).map((match) => match.name),
      [name],
    );
  });
}

test('words that are like no name find nothing', () => {
  assert.deepEqual(new FuzzyIndex(NAMES).search('kubernetes'), []);
});

test('a filter takes no guess beside the word as typed, and no weak match at all', () => {
  const index = new FuzzyIndex([
    'Start cron',
    'Create one',
    'Read the config',
    'Register host',
    'No default',
    'Add node',
  ]);
  const found = (query) => index.search(query).map(({ name }) => name);
  assert.deepEqual(['cron', 'node', 'redis', 'rtc'].map(found), [['Start cron'], ['Add node'], [], []]);
  assert.deepEqual(index.ranked('rtc').at(0), 2, 'a list to choose from has the initials');
});

test('whole words come before starts of words, and those before letters within a word', () => {
  const names = ['Reimport the keys', 'Open the portal', 'Open a port'];
  assert.deepEqual(new FuzzyIndex(names).ranked('port'), [2, 1, 0]);
});

test('a slip that spells another word is still corrected, and a number never is', () => {
  const index = new FuzzyIndex(['Copy from backup', 'Format the disk', 'web102']);
  assert.deepEqual([index.ranked('form backup'), index.ranked('web12'), index.ranked('wb102')], [[0], [], [2]]);
});

const rankedIn = (names, query) => new FuzzyIndex(names).ranked(query).map((index) => names[index]);
const keptOf = (names, query) => new FuzzyIndex(names).search(query).map(({ name }) => name);

test("a number's leading zeros can be left out, and no other zero", () => {
  const hosts = ['web20', 'web102', 'web-002.eu', 'web2', 'db07', 'db107', 'db70'];
  assert.deepEqual(rankedIn(hosts, 'web2'), ['web2', 'web-002.eu', 'web20']);
  assert.deepEqual(rankedIn(hosts, 'db7'), ['db07', 'db70']);
  assert.deepEqual(rankedIn(hosts, 'db17'), []);
});

test('a version is found without its dots, but a filter does not take 1.2 for 12', () => {
  const names = ['Install python3.11', 'Install python3.1', 'Prepare Ubuntu 22.04', 'Step 1.2', 'Step 1.3'];
  assert.deepEqual(rankedIn(names, 'py311'), ['Install python3.11']);
  assert.deepEqual(rankedIn(names, 'ubuntu2204'), ['Prepare Ubuntu 22.04']);
  assert.deepEqual([keptOf(names, 'step 1.2'), keptOf(names, 'step 12')], [['Step 1.2'], []]);
  assert.equal(rankedIn([...names, 'Step 12'], 'step 12')[0], 'Step 12');
});

test('a name such as g++ is one word, and not just its letter', () => {
  const names = ['Install g++', 'Install git', 'Build the C# client', 'Copy libstdc++6', 'Configure nginx'];
  const found = ['g++', 'c#', 'c++'].map((query) => keptOf(names, query));
  assert.deepEqual(found, [['Install g++'], ['Build the C# client'], ['Copy libstdc++6']]);
});

test('a letter with two accents is found by its plain form', () => {
  assert.deepEqual(keptOf(['Tạo thư mục', 'Cấu hình máy chủ'], 'cau chu'), ['Cấu hình máy chủ']);
});

test("host patterns take Ansible's colons and regular expressions, unless a host has that very text", () => {
  const plain = ['web1', 'web2', 'web10', 'db1', 'myweb'];
  const cases = [
    ['web1*:db1', plain, 'web1 web10 db1'],
    ['web*:!web2:&*1', plain, 'web1'],
    ['web[1:2],db', plain, 'web1 web2 db1'],
    [String.raw`~(?:web|db)\d$`, plain, 'web1 web2 db1'],
    ['!~web', plain, 'db1 myweb'],
    ['db:5432', ['db:5432', 'db:5433', 'db2'], 'db:5432'],
    ['fe80::1,!fe80::12', ['fe80::1', 'fe80::12', 'web1'], 'fe80::1'],
    ['~old', ['a~old', 'old'], 'a~old'],
  ];
  for (const [pattern, hosts, expected] of cases)
    assert.equal(hosts.filter(hostMatcher(hostPattern(pattern), hosts)).join(' '), expected, pattern);
});
