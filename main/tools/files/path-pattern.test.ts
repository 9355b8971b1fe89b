import { expect, test } from 'vitest';
import { matcherOf } from './path-pattern.ts';

const ROOT = 'D:\\项目\\game [old]';
const FILES = ['src\\主.c', 'src\\deep\\b.C', 'README.md'];

test.each([
  ['*.c', [0, 1]],
  ['src/*.c', [0]],
  ['src\\*.c', [0]],
  ['.\\src\\**\\*.c', [0, 1]],
  [`${ROOT}\\src\\*.c`, [0]],
  ['d:/项目/game [old]/**/*.md', [2]],
  [`${ROOT}\\`, [0, 1, 2]],
  ['D:\\项目\\*\\*.md', [2]],
  ['E:\\**\\*.md', []],
])('on Windows, %s means the same with either slash and in either case', (pattern, expected) => {
  const matches = matcherOf(pattern, [ROOT], true);
  expect(FILES.flatMap((name, index) => (matches(`${ROOT}\\${name}`, ROOT) ? [index] : []))).toEqual(expected);
});

test('elsewhere a backslash escapes, and case counts', () => {
  const found = (pattern) =>
    ['/a/[id].c', '/a/i.c', '/a/I.C'].filter((path) => matcherOf(pattern, ['/a'], false)(path, '/a'));
  expect([found('\\[id\\].c'), found('/a/i.*')]).toEqual([['/a/[id].c'], ['/a/i.c']]);
});
