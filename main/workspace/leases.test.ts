import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Commits } from './commit.ts';
import { Leases } from './leases.ts';

const action = fc.oneof(
  fc.record({ kind: fc.constant('spawn'), isLive: fc.boolean() }),
  fc.record({ kind: fc.constant('exit'), index: fc.nat() }),
  fc.record({
    kind: fc.constant('commit'),
    stopRunning: fc.boolean(),
    writeFails: fc.boolean(),
    member: fc.constantFrom('/a', '/b', '/c'),
  }),
);

test('in any interleaving of spawns and commits, no process outlives its grant or starts under an old one', async () => {
  let grantChanges = 0;
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), fc.array(action, { maxLength: 14, size: 'max' }), async (scheduler, actions) => {
      const later = () => scheduler.schedule(Promise.resolve());
      const member = (path) => ({ path, spelling: path, access: 'write' });
      let record = {
        id: 'w',
        name: 'w',
        revision: 1,
        members: [member('/a')],
        extraPaths: [],
        readablePaths: [],
        network: false,
        formerDirectories: [],
      };
      const alive = new Set();
      const violations = [];
      const store = {
        require: () => record,
        save(next) {
          if (next.name === 'fails') throw new Error('disk full');
          if (next.revision !== record.revision + 1) violations.push('a commit overwrote another');
          if (next.members[0].path !== record.members[0].path) grantChanges++;
          record = next;
          if ([...alive].some(({ root }) => root !== record.members[0].path)) violations.push('outlived its grant');
        },
      };
      const folders = { candidatePaths: (path) => [path], pinFolder: (path) => later().then(() => member(path)) };
      const leases = new Leases(60_000);
      const commits = new Commits(store, leases, folders, () => undefined);

      function spawn(hold, isLive) {
        const ended = Promise.withResolvers();
        const process = { root: record.members[0].path, exit: () => alive.delete(process) && ended.resolve() };
        alive.add(process);
        hold({
          sessionId: 's',
          ended: ended.promise,
          liveWork: () => (isLive ? ['work'] : []),
          revoke: () => later().then(process.exit),
        });
      }

      async function perform(step) {
        await later();
        if (step.kind === 'spawn')
          return leases.admit(
            () => 'w',
            (hold) => spawn(hold, step.isLive),
          );
        if (step.kind === 'exit') return [...alive][step.index % alive.size]?.exit();
        const request = {
          id: 'w',
          revision: record.revision,
          name: step.writeFails ? 'fails' : 'w',
          stopRunning: step.stopRunning,
        };
        await commits.commit({ ...request, members: [member(step.member)] }).catch((error) => {
          expect(['stale', 'busy', 'disk full']).toContain(error.code ?? error.message);
        });
      }

      await scheduler.waitFor(Promise.all(actions.map(perform)));
      expect(violations).toEqual([]);
      expect([...alive].filter(({ root }) => root !== record.members[0].path)).toEqual([]);
    }),
    { seed: 2027, numRuns: 1000 },
  );
  expect(grantChanges).toBeGreaterThan(100);
});

const immortal = {
  sessionId: 's',
  liveWork: () => ['stuck-in-the-kernel'],
  revoke: () => undefined,
  ended: new Promise(() => undefined),
};

test('at the deadline a drain names the survivors, and the gate reopens', async () => {
  const leases = new Leases(10);
  await leases.admit(
    () => 'w',
    (hold) => hold(immortal),
  );
  await expect(leases.withGateClosed('w', (drain) => drain({ stopRunning: true }))).rejects.toMatchObject({
    code: 'survivors',
    values: { names: 'stuck-in-the-kernel' },
  });
  expect(
    await leases.admit(
      () => 'w',
      () => 'admitted',
    ),
  ).toBe('admitted');
});

test('a drain does not end the processes of other workspaces or sessions', async () => {
  const leases = new Leases(10);
  await leases.admit(
    () => 'w',
    (hold) => hold(immortal),
  );
  await expect(leases.withGateClosed('other', (drain) => drain({ stopRunning: false }))).resolves.toBeUndefined();
  await expect(
    leases.withGateClosed('w', (drain) => drain({ stopRunning: false, sessionId: 't' })),
  ).resolves.toBeUndefined();
});

test('nothing is admitted after a quit', async () => {
  const leases = new Leases(10);
  await leases.quit();
  await expect(
    leases.admit(
      () => 'w',
      () => 'admitted',
    ),
  ).rejects.toMatchObject({ key: 'failure.quitting' });
});
