import { writeFileSync } from 'node:fs';
import { expect, reasonsIn, test } from './start.ts';

test('names that are not UTF-8 are restored', async ({ start, disk }) => {
  const game = disk.folder('game');
  const gbk = Buffer.from([0xd6, 0xd0, 0xce, 0xc4]);
  disk.sh(
    String.raw`name=$(printf '\xd6\xd0\xce\xc4'); mkdir $name; echo mine > $name/$name.txt; ln -s $name link`,
    game,
  );
  writeFileSync(Buffer.concat([Buffer.from(`${game}/a`), gbk]), 'mine');
  const { turn, undo } = await start([game]);
  const state = () => disk.sh('tar --sort=name --mtime=@0 -c . | sha1sum', game);
  const before = state();
  await turn('rm -r *');
  expect(await undo()).toMatchObject({ kept: [] });
  expect(state()).toBe(before);
});

test('an extra writable path is covered', async ({ start, disk }) => {
  const file = disk.write('sdk/config', 'mine');
  const { turn, undo } = await start([disk.folder('game')], { extraPaths: [{ path: disk.path('sdk') }] });
  await turn(`rm ${file}`);
  await undo();
  expect(disk.read(file)).toBe('mine');
});

test('a moved file stays if its old place has been taken', async ({ start, disk }) => {
  disk.write('game/a', 'precious');
  const { turn, undo } = await start([disk.path('game')]);
  await turn('mv a b');
  disk.write('game/a', 'later');
  expect(reasonsIn(disk, await undo())).toEqual({ 'game/a': 'changed', 'game/b': 'only-copy' });
  expect(disk.read('game/b')).toBe('precious');
});
