// Undo while the members, the mode or the disk change under it.
import { chownSync } from 'node:fs';
import { IS_ROOT } from '../support/disk.ts';
import { Work } from '../support/work.ts';
import { call, DONE, expect, pause, picture, rewrite, test } from './start.ts';

test('what Git tracks is restored even if an ignore rule matches it', async ({ start, disk }) => {
  const game = disk.repository('game');
  disk.write('game/.gitignore', '*.dll\nbuild/\n');
  for (const name of ['lib.dll', 'later.dll', 'build/deep/kept', 'build/deep/output'])
    disk.write(`game/${name}`, 'mine');
  disk.sh('git add -f lib.dll build/deep/kept', game);
  const { turn, undo } = await start([game]);
  await turn('echo agent > README.md');
  disk.sh('git add -f later.dll', game);
  const before = picture(game);
  await turn('echo agent | tee lib.dll later.dll; rm build/deep/kept');
  expect(await undo()).toMatchObject({ kept: [] });
  expect(picture(game)).toEqual(before);
});

test('a turn can be undone after its member was moved and located, also after a restart', async ({
  start,
  launch,
  disk,
}) => {
  disk.write('game/src/file', 'mine');
  const [game, moved, again] = ['game', 'moved', 'again'].map((name) => disk.path(name));
  const { app, work, turn, undo, sessionId } = await start([game]);
  await turn('echo agent | tee src/file new');
  disk.sh('mv game moved');
  await work.commit([{ path: moved, movedFrom: game }]);
  expect(await undo()).toMatchObject({ restored: [`${moved}/new`, `${moved}/src/file`], kept: [] });
  expect(disk.sh('ls; cat src/file', moved)).toBe('src\nmine');

  await app.quit();
  disk.sh('cp -a moved again; rm -r moved');
  const next = launch();
  await new Work(next, work.workspace, work.session).commit([{ path: again, movedFrom: moved }]);
  expect(await next.call('changes.redoTurn', { sessionId })).toMatchObject({ kept: [] });
  expect(disk.sh('cat new src/file', again)).toBe('agent\nagent\n');
});

test('a member that goes missing during a turn is reported', async ({ start, disk, model }) => {
  const [game, usb] = ['game', 'usb'].map((name) => disk.folder(name));
  const { work, undo } = await start([game, usb]);
  const wait = pause();
  model.play(call('shell', { command: `touch new ${usb}/new` }), wait.step);
  const sending = work.send('go');
  await wait.reached;
  disk.sh('mv usb away');
  wait.release();
  await sending;
  expect(await undo()).toMatchObject({ restored: [`${game}/new`], kept: [usb, `${usb}/new`] });
});

test('undo writes only under the current grant, and never through a link', async ({ start, disk }) => {
  const names = ['game', 'game/swapped', 'game/inner', 'removed', 'reading', 'moved'];
  const [game, , inner, removed, reading, moved] = names.map((name) => disk.folder(name));
  const files = names.map((name) => disk.write(`${name}/file`, 'old'));
  const { work, turn, undo } = await start([game, removed, reading, moved]);
  await turn(`echo agent | tee ${files.join(' ')}`);
  await work.setMode('read-only');
  expect(await undo()).toMatchObject({ restored: [], kept: files.toSorted() });

  await work.commit([game, { path: reading, access: 'read' }, { path: inner, access: 'read' }, moved]);
  disk.sh('mv moved elsewhere; ln -s elsewhere moved; mv game/swapped game/other; ln -s other game/swapped');
  for (const mode of ['workspace-write', 'full-access']) {
    await work.setMode(mode);
    expect((await undo()).kept).toEqual(files.slice(1).sort());
    expect(files.map((file) => disk.read(file))).toEqual(['old', ...Array(5).fill('agent\n')]);
  }
});

test('snapshots hold nothing hidden, cannot be accessed from the sandbox, and are deleted with their workspace', async ({
  start,
  disk,
}) => {
  disk.write('home/.ssh/key', 'PRIVATE-KEY');
  disk.write('home/file', 'ORDINARY-TEXT');
  disk.sh('ln -s .ssh/key link; ln -s .ssh folder-link', disk.home);
  const { app, work, turn } = await start([disk.root]);
  await turn('echo agent > home/file');
  const store = `${disk.data}/snapshots/${work.workspace.id}`;
  expect(disk.sh(`grep -rhaoE 'PRIVATE-KEY|ORDINARY-TEXT|banyan\\.db' ${store} | sort -u`)).toBe('ORDINARY-TEXT\n');
  expect((await work.run(`cat ${store}/v2.db || touch ${store}/x`)).exitCode).toBe(1);
  await app.call('workspaces.remove', { id: work.workspace.id, stopRunning: true });
  await expect.poll(() => disk.has(store)).toBe(false);
});

test('a member that is added during a turn is covered, and one that is removed is reported', async ({
  start,
  disk,
  model,
}) => {
  const [game, old, added] = ['game', 'old', 'added'].map((name) => disk.folder(name));
  for (const name of ['edited', 'untouched']) disk.write(`added/${name}`, 'old');
  const { work, undo } = await start([game, old]);
  const wait = pause(call('shell', { command: `echo agent | tee ${added}/edited ${added}/new` }));
  model.play(call('shell', { command: `echo agent > ${old}/file` }), wait.step, DONE);
  const sending = work.send('go');
  await wait.reached;
  await work.commit([game, added]);
  wait.release();
  await sending;
  expect(await undo()).toMatchObject({ restored: [`${added}/edited`, `${added}/new`], kept: [`${old}/file`] });
  expect(disk.sh('cat *', added)).toBe('oldold');
});

test('a file with the longest name, or of another group, is written and restored', async ({ start, disk, model }) => {
  const files = [disk.write(`game/${'长'.repeat(85)}`, 'mine'), disk.write('game/shared', 'mine')];
  if (IS_ROOT) chownSync(files[1], 0, 1234);
  const { work, undo } = await start([disk.path('game')]);
  const before = picture(disk.path('game'));
  model.play(...files.flatMap((path) => rewrite(path, 'agent')), DONE);
  await work.send('Write');
  expect(files.map((path) => disk.read(path))).toEqual(['agent', 'agent']);
  expect(await undo()).toMatchObject({ kept: [] });
  expect(picture(disk.path('game'))).toEqual(before);
});
