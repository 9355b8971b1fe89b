import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseCopies, priorityOf } from './budget.ts';

const candidates = fc.array(
  fc.record({
    root: fc.constantFrom('a', 'b', 'c'),
    size: fc.oneof(fc.nat(5000), fc.nat(4_000_000)),
    rank: fc.constantFrom(undefined, undefined, 'git', 'committed', 'output', 'extra'),
  }),
  { maxLength: 30 },
);
const limits = fc.oneof(fc.nat(20_000), fc.nat(20_000_000));
const bytesOf = (some) => [...some].reduce((sum, { size }) => sum + size, 0);
const check = (property) => fc.assert(fc.property(candidates, limits, property), { seed: 7, numRuns: 1000 });

test('the limit holds, and no file is left out in favour of one with a lower priority', () => {
  check((all, limit) => {
    const chosen = chooseCopies(all, limit);
    expect(bytesOf(chosen)).toBeLessThanOrEqual(limit);
    for (const remaining of all.filter((candidate) => !chosen.has(candidate))) {
      const asPrecious = [...chosen].filter((candidate) => priorityOf(candidate) <= priorityOf(remaining));
      expect(bytesOf(asPrecious) + remaining.size).toBeGreaterThan(limit);
    }
  });
});

test('a root that needs no more than an equal share gets all of it', () => {
  check((all, limit) => {
    const alike = all.map(({ root, size }) => ({ root, size: size % 5000 }));
    const chosen = chooseCopies(alike, limit);
    const byRoot = [...Map.groupBy(alike, ({ root }) => root).values()];
    for (const own of byRoot.filter((some) => bytesOf(some) <= Math.floor(limit / byRoot.length)))
      expect(own.every((candidate) => chosen.has(candidate))).toBe(true);
  });
});
