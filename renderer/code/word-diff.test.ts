import { expect, test } from 'vitest';
import { parseHunks } from './hunks.ts';
import { changedWords } from './word-diff.ts';

const changesIn = (...lines) =>
  [...changedWords(parseHunks(['@@ -1 +1 @@', ...lines].join('\n'))[0])].map(([{ text }, ranges]) =>
    ranges.map((range) => text.slice(...range)),
  );

test('the words that differ are marked on both sides, line for line', () => {
  expect(changesIn('-tree v2.1.0 of 1996', '-🌳 阴影的闪烁', '+tree v2.1.1 of 1997', '+🌳 阴影的抖动')).toEqual([
    ['0', '1996'],
    ['1', '1997'],
    ['闪烁'],
    ['抖动'],
  ]);
});

test('a rewritten line has no marks, and neither have lines in different runs', () => {
  expect(changesIn('-one two three', '+four five six')).toEqual([]);
  expect(changesIn('-let a = 1;', ' kept', '+let a = 2;')).toEqual([]);
});
