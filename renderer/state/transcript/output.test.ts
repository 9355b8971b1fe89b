import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf, plainLines } from './output.ts';

test.each([
  ['colours', '\x1b[1;31merror\x1b[0m\x1b(B: 错误\n', ['error: 错误']],
  ['a link', '\x1b]8;;https://example.invalid\x1b\\text\x1b]8;;\x07', ['text']],
  ['a progress bar', '10%\r\x1b[K60%\r100%\r\ndone\r\n', ['100%', 'done']],
  ['an escape cut off by the end of a chunk', 'ok\x1b[38;5', ['ok']],
  ['a title that never ends', '\x1b]0;title\nnext', ['', 'next']],
  ['overstruck bold', 'N\bNA\bA', ['NA']],
  ['markup', '<b>\t&amp;</b>', ['<b>\t&amp;</b>']],
])('%s', (_, output, lines) => {
  expect(plainLines(output)).toEqual(lines);
});

test('no control character but the tab is left, whatever the input', () => {
  const unit = fc.constantFrom(...'\x1b[]\\\x07\b\r\n\0\x7f;1ma');
  const property = fc.property(
    fc.string({ unit, maxLength: 30 }),
    (text) => !/\p{Cc}/u.test(plainLines(text).join('')),
  );
  fc.assert(property, { seed: 3, numRuns: 2000 });
});

test('an excerpt keeps both ends, and counts the lines that it omits or truncates', () => {
  const lines = Array.from({ length: 100 }, (_, index) => `${index + 1}`);
  expect(excerptOf(lines)).toEqual({ head: '1\n2\n3\n4\n5\n6', omitted: 80, tail: lines.slice(86).join('\n') });
  expect(excerptOf(lines.slice(0, 22)).omitted).toBe(0);
  expect(excerptOf(['x'.repeat(50_000)])).toEqual({ head: `${'x'.repeat(1000)}…`, omitted: 1, tail: '' });
});
