import { expect, test } from 'vitest';
import { decodeText } from './text.ts';

test.each([
  ['UTF-8 with a byte order mark', 'efbbbfe4b8ad', false, { text: '\ufeff中', isUtf8: true, isBinary: false }],
  ['GBK', 'd6d0cec4', false, { text: undefined, isUtf8: false, isBinary: false }],
  ['UTF-16 without a byte order mark', '61006200', false, { text: undefined, isUtf8: true, isBinary: true }],
  ['the start of a PNG', '89504e4700', false, { text: undefined, isUtf8: false, isBinary: true }],
  ['a file that ends in half a character', '61e4b8', false, { text: undefined, isUtf8: false, isBinary: false }],
  ['a truncated read that splits a character', '61e4b8', true, { text: 'a', isUtf8: true, isBinary: false }],
])('decodeText classifies %s', (_, hex, isTruncated, expected) => {
  expect(decodeText(Buffer.from(hex, 'hex'), isTruncated)).toEqual(expected);
});
