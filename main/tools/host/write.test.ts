import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { replaced } from './write.ts';

const text = fc.array(fc.constantFrom('a', '中', '😀', '$&', '\n', '\r\n')).map((pieces) => pieces.join(''));

test('an edit changes nothing outside its match, whatever the line ends', () => {
  fc.assert(
    fc.property(text, text, text, (before, inside, after) => {
      const wanted = `<${inside.replaceAll('\r\n', '\n')}>`;
      expect(replaced(`${before}<${inside}>${after}`, wanted, '$1', false)).toBe(`${before}$1${after}`);
    }),
    { seed: 4 },
  );
});
