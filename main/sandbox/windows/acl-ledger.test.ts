import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { AclLedger } from './acl-ledger.ts';

const wanted = (owner, ...paths) => ({
  owner,
  ownerRoots: paths.join(),
  folders: paths.map((path) => ({ path, identity: '1' })),
});

/** A ledger over a fake disk, on which a change that fails may still have been partly applied. */
function fakeLedger(fails = () => false) {
  const state = { entries: [], aces: new Set(), unrecorded: [], shown: [] };
  const runner = {
    sidOf: async (paths) => `sid(${paths.toSorted()})`,
    async change(verb, sid, path, onProgress) {
      if (!state.entries.some((entry) => entry.sid === sid && entry.path === path)) state.unrecorded.push(path);
      if (verb === 'grant') state.aces.add(`${sid} ${path}`);
      onProgress(1000);
      if (fails(path)) throw new Error('Access is denied');
      if (verb === 'revoke') state.aces.delete(`${sid} ${path}`);
    },
  };
  const setting = { get: () => state.entries, set: (entries) => Object.assign(state, { entries }) };
  return { state, ledger: new AclLedger(setting, runner, ({ working }) => state.shown.push(working)) };
}

vi.spyOn(console, 'error').mockImplementation(() => undefined);

test('despite failures, every ACE is recorded, every complete entry has its ACE, and Restore removes all', async () => {
  const owner = fc.constantFrom('v', 'w');
  const step = fc.oneof(fc.tuple(owner, fc.subarray(['C:\\a', 'D:\\b', 'D:\\c'], { minLength: 1 })), fc.tuple(owner));
  await fc.assert(
    fc.asyncProperty(fc.array(step), fc.array(fc.boolean()), async (steps, failures) => {
      const { state, ledger } = fakeLedger(() => failures.pop());
      await Promise.all(
        steps.map(([who, paths]) =>
          paths ? ledger.grant(wanted(who, ...paths)) : ledger.remove((entry) => entry.owner === who),
        ),
      );
      expect(state.unrecorded).toEqual([]);
      const recorded = (entries) => entries.map(({ sid, path }) => `${sid} ${path}`);
      expect(recorded(state.entries)).toEqual(expect.arrayContaining([...state.aces]));
      expect([...state.aces]).toEqual(
        expect.arrayContaining(recorded(state.entries.filter(({ isComplete }) => isComplete))),
      );
      failures.length = 0;
      expect(await ledger.remove(() => true)).toEqual([]);
      expect([state.aces.size, state.entries]).toEqual([0, []]);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('a changed set or a replaced folder needs a new grant, progress is shown, and a failed folder is listed', async () => {
  const { state, ledger } = fakeLedger((path) => path === 'D:\\locked');
  await ledger.grant(wanted('w', 'C:\\a', 'D:\\b'));
  expect(state.shown).toContainEqual({ path: 'D:\\b', files: 1000 });
  const replaced = {
    ...wanted('w'),
    folders: [
      { path: 'C:\\a', identity: '2' },
      { path: 'D:\\b', identity: '1' },
    ],
  };
  expect([wanted('w', 'D:\\b', 'C:\\a'), wanted('w', 'C:\\a'), replaced].map((set) => ledger.has(set))).toEqual([
    true,
    false,
    false,
  ]);
  await ledger.grant(wanted('w', 'D:\\locked'));
  expect([[...ledger.refused], ledger.permissions().working]).toEqual([['D:\\locked'], undefined]);
});
