import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeNames, encodeNames } from './file-names.ts';

test('any bytes survive a round trip through a string and JSON, and valid text is unchanged', () => {
  const text = fc.string({ unit: 'binary' });
  const piece = fc.oneof(
    fc.uint8Array(),
    text.map((part) => Buffer.from(part)),
  );
  fc.assert(
    fc.property(fc.array(piece), text, (pieces, name) => {
      const bytes = Buffer.concat(pieces);
      expect(encodeNames(JSON.parse(JSON.stringify(decodeNames(bytes))))).toEqual(bytes);
      expect(decodeNames(Buffer.concat([Buffer.from(name), Buffer.of(0xff)]))).toBe(`${name}\udcff`);
    }),
    { seed: 12 },
  );
});
