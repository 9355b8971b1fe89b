import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { gitLayoutAt } from '../../git/layout.ts';
import { Repository } from './repository.ts';

// One name for each length of padding, and a long name after which version 4 needs a two-byte prefix length.
const NAMES = [
  ...Array.from({ length: 8 }, (_, n) => `a/${'x'.repeat(n + 1)}`),
  `b/${'y'.repeat(150)}`,
  '文档/说明.md',
];

function repository(...options) {
  const top = realpathSync.native(mkdtempSync(join(tmpdir(), 'banyan-tracked-')));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const git = (...args) => execFileSync('git', ['-C', top, ...args]);
  git('init', '-q', ...options);
  for (const name of [...NAMES, 'a/later', 'a/other', 'c/other']) {
    mkdirSync(dirname(join(top, name)), { recursive: true });
    writeFileSync(join(top, name), name);
  }
  git('add', ...NAMES);
  return { top, git };
}

test.each([
  ['version 2', [], ['--index-version=2'], []],
  ['version 3', [], ['--index-version=3'], ['--intent-to-add']],
  ['version 4', [], ['--index-version=4'], ['--intent-to-add']],
  ['two files', [], ['--split-index'], []],
  ['SHA-256', ['--object-format=sha256'], [], []],
])('an index in %s is read, and read again when it changes', (_, init, update, add) => {
  const { top, git } = repository(...init);
  git('update-index', ...update);
  const found = (tracked) =>
    [...NAMES, 'a', '文档', 'a/later', 'a/other', 'c'].filter((name) => tracked.tracks(join(top, name)));
  const first = new Repository(top, gitLayoutAt(top));
  expect(found(first)).toEqual([...NAMES, 'a', '文档']);
  git('add', ...add, 'a/later');
  first.refresh();
  expect(found(first)).toEqual([...NAMES, 'a', '文档', 'a/later']);
});

test('a truncated index yields the names before the truncation', () => {
  const { top } = repository();
  const file = join(top, '.git/index');
  const whole = readFileSync(file);
  for (let length = 0; length < 200; length++) {
    writeFileSync(file, whole.subarray(0, length));
    expect(new Repository(top, gitLayoutAt(top)).tracks(join(top, 'a/x'))).toBe(length > whole.indexOf('a/x') + 3);
  }
});
