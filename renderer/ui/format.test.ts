import { expect, test } from 'vitest';
import { createTranslate } from '../../app/messages/index.ts';
import { formatAge, formatBytes, formatDuration, formatList } from './format.ts';

const t = createTranslate('en');

test('no quantity is rounded up into the next unit’s range', () => {
  expect([999.9, 59_999, 60_000, 3_599_999, 3_600_000].map((ms) => formatDuration(ms, t))).toEqual([
    '999 ms',
    '59.9 s',
    '1 min 0 s',
    '59 min 59 s',
    '1 h 0 min',
  ]);
  expect([0, 999, 1234, 999_999, 1.1e9].map(formatBytes)).toEqual(['0 B', '999 B', '1.23 kB', '1 MB', '1.1 GB']);
  expect([-5000, 59_999, 3_599_999, 86_400_000].map((ms) => formatAge(ms, t))).toEqual(['now', 'now', '59m', '1d']);
});

test('a long list ends in a count, but never in a count of one', () => {
  expect(formatList([...'abcde'], 'en', t)).toBe('a, b, c, d, e');
  expect(formatList([...'abcdef'], 'en', t)).toBe('a, b, c, d, 2 more');
});
