import { busyRepository } from './busy-repository.ts';
import { DONE, expect, gitState, test } from './start.ts';

test('a turn’s commits are undone with its files, and Redo restores them although they were pruned', async ({
  start,
  disk,
  model,
}) => {
  const game = busyRepository(disk);
  const { work, turn, undo, redo } = await start([game]);
  const before = gitState(disk, game);
  await turn(
    'git switch -qc feature; echo new > new.c; git add .; git commit -qm one; git commit -q --allow-empty -m two; git tag v2',
  );
  const after = gitState(disk, game);
  expect((await undo()).git.map(({ kind, name, target, isRemoved }) => [kind, name, target ?? isRemoved])).toEqual([
    ['head', 'HEAD', 'main'],
    ['index', 'index', undefined],
    ['branch', 'feature', true],
    ['tag', 'v2', true],
  ]);
  expect(gitState(disk, game)).toBe(before);
  disk.sh('git reflog expire --expire-unreachable=now HEAD; git gc -q --prune=now', game);
  expect(await redo()).toMatchObject({ kept: [] });
  expect(gitState(disk, game)).toBe(after);
  model.play(DONE);
  await work.send('Next');
  expect(model.messages().at(-3).content).toMatch(/undid the file and Git changes.*refs\/heads\/feature/);
});

test('git status, log and diff do not count as changes', async ({ start, disk }) => {
  const { turn, undo, notices } = await start([busyRepository(disk)]);
  await turn('touch README.md; git status; git diff; git log; git stash list; git pack-refs --all');
  expect(await notices('turn-changed')).toEqual([]);
  expect(await undo()).toMatchObject({ restored: [], kept: [], git: [] });
});
