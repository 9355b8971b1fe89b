import { expect, gitState, test } from './start.ts';

test('branch names may contain non-ASCII white space', async ({ start, disk }) => {
  const game = disk.repository('game');
  disk.sh(`git branch '修复\u3000渲染'; git branch 'a\u00a0b'; git gc -q; git switch -qc '末尾\u3000'`, game);
  const { turn, undo } = await start([game]);
  const before = gitState(disk, game);
  await turn(`git commit -q --allow-empty -m agent; git switch -q main; git branch -D 'a\u00a0b'`);
  expect(await undo()).toMatchObject({ kept: [] });
  expect(gitState(disk, game)).toBe(before);
});
