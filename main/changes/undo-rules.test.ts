// Random turns on a real folder, through the real scan, store, rules and restorer.
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { copy } from './worker/confined/copy.ts';
import { Restorer } from './worker/confined/restore.ts';
import { Snapshots } from './worker/snapshots/snapshots.ts';
import { SnapshotStore } from './worker/snapshots/store.ts';
import { Sweeper } from './worker/snapshots/sweep.ts';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'banyan-undo-')));
afterAll(() => rmSync(scratch, { recursive: true }));

const name = fc.array(fc.constantFrom('a', 'b', '丙'), { minLength: 1, maxLength: 3 }).map((parts) => join(...parts));
const edits = fc.array(
  fc.record({
    verb: fc.constantFrom('write', 'write', 'remove', 'folder', 'link', 'move', 'chmod'),
    name,
    other: name,
  }),
  { maxLength: 8 },
);

/** Makes room for itself, and follows no link. */
function apply(root, { verb, name, other }) {
  const [path, source] = [join(root, name), join(root, other)];
  const existing = picture(root);
  if (verb === 'chmod') return existing[path]?.startsWith('file') && chmodSync(path, 0o600);
  if (verb === 'move' && (!existing[source] || source.startsWith(path) || path.startsWith(source))) return;
  for (let folder = dirname(path); folder !== root; folder = dirname(folder))
    if (existing[folder] && !existing[folder].startsWith('folder')) rmSync(folder);
  mkdirSync(dirname(path), { recursive: true });
  if (verb !== 'write' || !existing[path]?.startsWith('file')) rmSync(path, { recursive: true, force: true });
  if (verb === 'write') writeFileSync(path, `${other}\r\n`);
  if (verb === 'folder') mkdirSync(path, 0o750);
  if (verb === 'link') symlinkSync(dirname(source), path);
  if (verb === 'move') renameSync(source, path);
}

function picture(folder, found = {}) {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) found[path] = `link ${readlinkSync(path)}`;
    else found[path] = stats.isFile() ? `file ${stats.mode} ${readFileSync(path)}` : `folder ${stats.mode}`;
    if (stats.isDirectory()) picture(path, found);
  }
  return found;
}

function recorded(limits) {
  const root = mkdtempSync(join(scratch, 'member-'));
  const snapshots = new Snapshots(new SnapshotStore(`${root}-store`, limits), new Sweeper('unused for so few files'));
  async function capture(doings = []) {
    const batches = await snapshots.scan({ roots: [root], excluded: [] });
    for (let batch = 0; batch < batches; batch++) snapshots.keep(batch, copy(snapshots.wanted(batch)));
    snapshots.settle(doings, { folder: 0, root: 0 });
  }
  return {
    root,
    snapshots,
    async turn(id, work, doings) {
      await capture();
      snapshots.begin(id, 'session', '');
      work();
      await capture(doings);
      snapshots.end(id, true);
    },
    reverse(id, direction, isPreview = false, chosen = {}) {
      const steps = snapshots.plan(id, 'session', direction, chosen)?.steps ?? [];
      return new Restorer().restore(snapshots.withBytes(steps), isPreview);
    },
  };
}

test('undo restores all that was not changed later, as its preview says, and overwrites nothing that was', async () => {
  await fc.assert(
    fc.asyncProperty(edits, edits, fc.oneof(fc.constant([]), edits), async (earlier, during, later) => {
      const { root, turn, reverse } = recorded();
      const pictureAfter = (list) => {
        for (const edit of list) apply(root, edit);
        return picture(root);
      };
      const before = pictureAfter(earlier);
      await turn('turn', () => pictureAfter(during));
      const [after, current] = [picture(root), pictureAfter(later)];
      const preview = reverse('turn', 'undo', true);
      expect(picture(root)).toEqual(current);
      expect(reverse('turn', 'undo')).toEqual(preview);
      const undone = picture(root);
      for (const path of Object.keys(current))
        if (current[path] !== after[path]) expect(undone[path]).toBe(current[path]);
      if (later.length > 0) return;
      expect(undone).toEqual(before);
      reverse('turn', 'redo');
      expect(picture(root)).toEqual(after);
    }),
    { seed: 5, numRuns: 200 },
  );
}, 120_000);

test('a new folder stays, and is no failure, when a file in it is unticked', async () => {
  const { root, turn, reverse } = recorded();
  await turn('turn', () => {
    for (const name of ['a/b/wanted', 'a/c/dropped']) apply(root, { verb: 'write', name, other: '' });
  });
  expect(reverse('turn', 'undo', false, { [join(root, 'a/b/wanted')]: false })).toEqual(['done', 'done']);
  expect(Object.keys(picture(root))).toEqual(['a', 'a/b', 'a/b/wanted'].map((name) => join(root, name)));
});

test('a ticked file that somebody else deleted comes back with its folders', async () => {
  const { root, turn, reverse } = recorded();
  for (const name of ['a/b/ticked', 'a/c/other']) apply(root, { verb: 'write', name, other: '' });
  const idle = { turnId: 'turn', startedAt: Date.now(), ranCommand: false, written: {}, spans: [] };
  await turn('turn', () => rmSync(join(root, 'a'), { recursive: true }), [idle]);
  reverse('turn', 'undo', false, { [join(root, 'a/b/ticked')]: true });
  expect(Object.keys(picture(root))).toEqual(['a', 'a/b', 'a/b/ticked'].map((name) => join(root, name)));
});

test('pruning drops the oldest turns, and what stays can still be undone', async () => {
  const { root, snapshots, turn, reverse } = recorded({ turns: 10, historyBytes: 250, slackBytes: 0 });
  const file = join(root, 'file');
  for (const id of '123456') {
    await turn(id, () => writeFileSync(file, id.repeat(100)));
    snapshots.prune();
  }
  expect(snapshots.turnsOf('session').map(({ id }) => id)).toEqual(['6', '5']);
  for (const id of '65') reverse(id, 'undo');
  expect(readFileSync(file, 'utf8')).toBe('4'.repeat(100));
});

test('a damaged store is set aside', () => {
  const folder = mkdtempSync(join(scratch, 'store-'));
  writeFileSync(join(folder, 'v1.db'), 'x'.repeat(5000));
  expect(new SnapshotStore(folder).turns()).toEqual([]);
  expect(readFileSync(join(folder, 'v1.db.damaged'), 'utf8')).toHaveLength(5000);
});
