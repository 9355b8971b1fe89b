import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveSelection } from './resolve-selection.ts';
import { applyChanges, EMPTY_INDEX, sessionsOf } from './session-index.ts';

const session = (id, workspaceId, more = {}) => ({
  id,
  workspaceId,
  updatedAt: 0,
  pinned: false,
  archived: false,
  ...more,
});
const indexOf = (...changed) => applyChanges(EMPTY_INDEX, [{ changed, deleted: [] }]);

test('however changes are batched, each session is listed once, under its latest workspace, in order', () => {
  const id = fc.constantFrom('a', 'b', 'c', 'd');
  const owners = ['v', 'w', null];
  const any = fc.record({
    id,
    workspaceId: fc.constantFrom(...owners),
    updatedAt: fc.nat(3),
    pinned: fc.boolean(),
    archived: fc.boolean(),
  });
  const change = fc.record({ changed: fc.array(any), deleted: fc.array(id, { maxLength: 2 }) });
  const property = fc.property(fc.array(fc.array(change, { maxLength: 3 })), (batches) => {
    const last = {};
    for (const { changed, deleted } of batches.flat()) {
      for (const entry of changed) last[entry.id] = entry;
      for (const gone of deleted) delete last[gone];
    }
    const rank = ({ archived, pinned, updatedAt, id }) => `${archived ? 1 : 0}${pinned ? 0 : 1}${9 - updatedAt}${id}`;
    const index = batches.reduce(applyChanges, EMPTY_INDEX);
    for (const owner of owners) {
      const expected = Object.values(last).filter(({ workspaceId }) => workspaceId === owner);
      expect(sessionsOf(index, owner).map(rank)).toEqual(expected.map(rank).sort());
    }
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test('another workspace’s list keeps its identity', () => {
  const before = indexOf(session('a', 'v'), session('b', 'w'));
  const after = applyChanges(before, [{ changed: [session('c', 'w')], deleted: [] }]);
  expect(sessionsOf(after, 'v')).toBe(sessionsOf(before, 'v'));
});

test('a selection follows its session, or falls back when the session is gone', () => {
  const listed = [session('b', 'w'), session('old', 'w', { archived: true, updatedAt: 9 })];
  const tops = [{ workspaceId: 'w', sessions: listed, active: 1, archived: 1 }];
  const sessions = applyChanges(indexOf(session('lost', null), session('deep', 'v')), [
    { changed: [], deleted: [], tops },
  ]);
  const resolve = (workspaceId, sessionId) =>
    resolveSelection({ workspaceId, sessionId }, [{ id: 'v' }, { id: 'w' }], sessions);
  expect(resolve('removed', 'lost')).toEqual({ workspaceId: null, sessionId: 'lost' });
  expect(resolve('w', 'deleted')).toEqual({ workspaceId: 'w', sessionId: 'b' });
  // Until a list's first page has loaded, a cached session from further down must not be taken for its first session.
  expect(resolve('removed', 'deleted')).toEqual({ workspaceId: 'v', sessionId: null });
});
