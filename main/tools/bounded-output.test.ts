import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoundedOutput } from './bounded-output.ts';

test('however the output is split, it is whole below the limit, and head and tail above it', () => {
  fc.assert(
    fc.property(fc.array(fc.string()), (pieces) => {
      const output = new BoundedOutput(8, 12);
      for (const piece of pieces) output.push(piece);
      const whole = pieces.join('');
      const cut = `${whole.slice(0, 8)}\n[… ${whole.length - 20} characters omitted …]\n${whole.slice(-12)}`;
      expect(output.text()).toBe(whole.length <= 20 ? whole : cut);
    }),
    { seed: 1 },
  );
});
