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
];

const QUERIES = {
  dokcer: 'Restart Docker',
  'wiat balncer': 'Wait for the load balancer',
  'balancer wait': 'Wait for the load balancer',
  prefetch: 'Pre-fetch the base image',
  installnginx: 'Install nginx',
  'ld balancer': 'Wait for the load balancer',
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
