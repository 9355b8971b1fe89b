import { expect, test } from 'vitest';
import { firstLines, parseHunks } from './hunks.ts';

const hunks = parseHunks('--- a\n+++ b\n@@ -3,2 +3,2 @@ f\n a\r\n--- b\n+++ c\n@@ -9 +9,0 @@\n-z\n\\ No newline\n');

test('lines are numbered on each side, and one that looks like a file header is still a line', () => {
  expect(hunks).toEqual([
    [
      { kind: 'same', text: 'a', before: 3, after: 3 },
      { kind: 'removed', text: '-- b', before: 4 },
      { kind: 'added', text: '++ c', after: 4 },
    ],
    [{ kind: 'removed', text: 'z', before: 9, isUnterminated: true }],
  ]);
});

test('the line limit applies to all hunks together', () => {
  expect([2, 3, 4].map((limit) => firstLines(hunks, limit).map(({ length }) => length))).toEqual([[2], [3], [3, 1]]);
});
