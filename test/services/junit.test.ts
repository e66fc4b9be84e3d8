// Two parsers that are not ours read the XML: libxml2, which GitLab uses, and Python's junitparser.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { failure, log, playbill, saved } from '../support/read.ts';
import { SAMPLES } from '../support/samples.ts';

/** What Jenkins's schema, junit-10.xsd, allows of all that playbill could write. */
const ALLOWED = {
  testsuites: 'name testsuite',
  testsuite: 'name tests failures errors skipped time timestamp testcase',
  testcase: 'name classname time failure error skipped system-out',
  failure: 'type message',
  error: 'type message',
  skipped: 'type message',
  'system-out': '',
};

const READ = `
import json, sys, junitparser, xml.etree.ElementTree as tree
suites = list(junitparser.JUnitXml.fromfile(sys.argv[1]))
print(json.dumps({
  'used': sorted({(e.tag, name) for e in tree.parse(sys.argv[1]).iter() for name in [*e.attrib, *(c.tag for c in e)]}),
  'counts': [[s.tests, s.failures + s.errors + s.skipped, len(list(s)), sum(len(c.result) for c in s)] for s in suites],
  'cases': [[c.name, [r.text for r in c.result]] for s in suites for c in s],
}))`;

function read(...inputs) {
  const path = saved('report.xml', playbill(['--junit', ...inputs]).stdout);
  execFileSync('xmllint', ['--noout', path]);
  return JSON.parse(execFileSync('/usr/bin/python3', ['-c', READ, path], { encoding: 'utf8', maxBuffer: Infinity }));
}

test('every sample gives XML that the schema allows, with counts that add up', () => {
  const { used, counts } = read(...SAMPLES.map(({ name, content }) => saved(name, content)));
  for (const [element, name] of used) assert.ok(ALLOWED[element].split(' ').includes(name), `${element} ${name}`);
  assert.ok(counts.length >= SAMPLES.length);
  for (const [tests, endings, cases, results] of counts) assert.deepEqual([tests, endings], [cases, results]);
});

test('markup, controls and broken characters in a log stay text', () => {
  const markup = `</failure>]]><!-- "a" 'b' &amp; &x; <?php $& `;
  const lines = [
    failure('a', { msg: `${markup}\0\x1b[31m\x08\ud800\uffff` }),
    failure('b', { msg: 'x'.repeat(11e6) }),
    failure('c', { msg: 'true' }),
  ];
  const { cases } = read(saved('hostile.log', log([[`${markup}\x01`, ...lines]])));
  assert.equal(cases.length, 3);
  assert.equal(cases[0][0], `${markup}^A [a]`);
  assert.ok(cases[0][1][0].startsWith(`${markup}^@^H<U+D800>\ufffd`), cases[0][1][0]);
});
