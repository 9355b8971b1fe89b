import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { NETWORK_ON } from '../../app/network.ts';
import {
  addFolder,
  beginDraft,
  broadRows,
  changeRow,
  isEdited,
  moveRow,
  relocateRow,
  removeRow,
  splitPaths,
  toRequest,
} from './workspace-draft.ts';

const folder = (path, more = {}) => ({ ok: true, path, spelling: path, broad: false, ...more });
const rowsOf = (...paths) => paths.map((path) => folder(path)).reduce(addFolder, []);
const pathsOf = (rows) => rows.map(({ path }) => path);
const workspace = {
  id: 'w',
  name: 'Skyfall',
  revision: 3,
  members: rowsOf('/game', '/engine'),
  extraPaths: [],
  readablePaths: [],
  network: false,
};

test('no sequence of edits lists a folder twice or changes an unrelated row', () => {
  const path = fc.constantFrom('/a', '/b', '/c', '/a/b');
  const step = fc.tuple(
    fc.constantFrom('add', 'remove', 'move', 'relocate'),
    path,
    path,
    fc.integer({ min: -2, max: 5 }),
  );
  const property = fc.property(fc.array(step), (steps) => {
    let rows = [];
    for (const [kind, from, to, position] of steps) {
      const next = {
        add: () => addFolder(rows, folder(from)),
        remove: () => removeRow(rows, from),
        move: () => moveRow(rows, from, position),
        relocate: () => relocateRow(rows, from, folder(to)) ?? rows,
      }[kind]();
      const others = (list) => list.filter(({ path }) => path !== from && (kind !== 'relocate' || path !== to));
      expect(new Set(pathsOf(next)).size).toBe(next.length);
      expect(others(next)).toEqual(others(rows));
      rows = next;
    }
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test('moving past either end moves nothing', () => {
  const rows = rowsOf('/a', '/b', '/c');
  expect(pathsOf(moveRow(rows, '/c', 0))).toEqual(['/c', '/a', '/b']);
  expect(moveRow(rows, '/a', -1)).toBe(rows);
  expect(moveRow(rows, '/c', 3)).toBe(rows);
});

test('a located row keeps its place, alias and access, but not the old folder’s Git data', () => {
  const gitData = { kind: 'own', path: '/main/.git', writable: true };
  const rows = changeRow(rowsOf('/old', '/b'), '/old', { alias: 'art', access: 'read', gitData });
  expect(relocateRow(rows, '/old', folder('/new'))[0]).toEqual({
    path: '/new',
    spelling: '/new',
    alias: 'art',
    access: 'read',
    broad: false,
  });
  expect(relocateRow(rows, '/old', folder('/b'))).toBeUndefined();
});

test('a draft that was changed and changed back is not edited', () => {
  const draft = beginDraft(workspace);
  const withAlias = (alias) => ({ ...draft, members: changeRow(draft.members, '/game', { alias }) });
  expect(isEdited(withAlias('x'))).toBe(true);
  expect(isEdited(withAlias(''))).toBe(false);
  expect(isEdited({ ...draft, network: NETWORK_ON })).toBe(true);
});

test('Git data that the editor did not show is never requested as writable', () => {
  expect(toRequest(beginDraft(workspace)).members[0].gitData).toEqual({ writable: false });
});

test('a broad folder needs confirmation only if it would be writable', () => {
  const members = addFolder([], folder('/home/me', { broad: true }));
  expect(broadRows({ members, extraPaths: [] })).toHaveLength(1);
  expect(broadRows({ members: [], extraPaths: members })).toHaveLength(1);
  expect(broadRows({ members: changeRow(members, '/home/me', { access: 'read' }), extraPaths: [] })).toEqual([]);
});

test('pasted text has one path on each line, and keeps inner spaces', () => {
  expect(splitPaths(' /a b \r\n\r\n"/c"\n')).toEqual(['/a b', '"/c"']);
});
