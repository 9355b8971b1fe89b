import { chmodSync, chownSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { IS_ROOT } from '../support/disk.ts';
import { expect } from '../support/fixtures.ts';
import { call } from '../support/model.ts';
import { Work } from '../support/work.ts';
import { DONE, pause, picture, test } from './turn.ts';

const reasonsIn = (disk, { reasons }) =>
  Object.fromEntries(Object.entries(reasons).map(([path, reason]) => [path.slice(disk.root.length + 1), reason]));

test.describe(() => {
  test.use({ user: 'ordinary' });

  test('undo puts every member back byte for byte, after a restart too, and can be undone', async ({
    start,
    launch,
    disk,
    model,
  }) => {
    const [game, notes] = [disk.repository('game'), disk.folder('笔记')];
    disk.write('game/.gitattributes', '* text=auto eol=lf\n');
    disk.write('game/README.md', 'staged\r\n');
    disk.sh(
      'git add README.md; echo mine >> README.md; ln -s README.md link; mkdir -m 700 empty; echo aaaa > same',
      game,
    );
    disk.write('game/run.sh', 'untracked\r\n', 0o755);
    disk.write('笔记/深/图.bin', Buffer.from([0, 255, 13, 10, 200]));
    disk.write('笔记/becomes-folder', 'file');
    disk.write('笔记/becomes-link/README.md', 'inside');
    const { app, turn, undo, sessionId } = await start([game, notes]);
    const before = picture(game, notes);
    await turn(`echo agent > README.md; chmod 600 run.sh; ln -sfn run.sh link; rmdir empty; mkdir -p a/b; echo new > a/b/c
      touch -r same /tmp/then; echo bbbb > same; touch -r /tmp/then same
      cd ${notes}; mv 深 浅; rm -r becomes-*; mkdir becomes-folder; echo x > becomes-folder/x; ln -s ${game} becomes-link`);
    const after = picture(game, notes);

    const preview = await undo({ isPreview: true });
    expect(picture(game, notes)).toEqual(after);
    await app.quit();
    const again = await launch({ env: { ...model.env } });
    const report = await again.call('changes.undoTurn', { sessionId });
    expect(picture(game, notes)).toEqual(before);
    expect(report).toEqual(preview);
    expect(report).toMatchObject({ kept: [], restored: expect.arrayContaining([`${game}/same`, `${game}/a/b/c`]) });

    model.play(DONE);
    await again.call('sessions.send', { id: sessionId, text: 'Next' });
    expect(model.messages().at(-2).content).toMatch(/^\[The user undid .*game\/README.md/);
    expect(await again.call('changes.undoTurn', { sessionId })).toMatchObject({ restored: [], kept: [] });
    const [{ id: turnId }] = await again.call('changes.turns', { sessionId });
    expect(await again.call('changes.redoTurn', { sessionId, turnId })).toMatchObject({ kept: [] });
    expect(picture(game, notes)).toEqual(after);
  });

  test('folders that the turn made read-only are no obstacle to undo or redo', async ({ start, disk }) => {
    const game = disk.folder('game');
    for (const name of ['old/edited', 'old/deleted', 'gone/file']) disk.write(`game/${name}`, 'mine');
    disk.sh('chmod 555 gone', game);
    const { app, turn, undo, sessionId } = await start([game]);
    const before = picture(game);
    await turn(`mkdir -p new/deep; touch new/deep/file old/added; echo agent > old/edited; rm old/deleted
      chmod 755 gone; rm -r gone; chmod -R a-w new old`);
    const after = picture(game);
    const preview = await undo({ isPreview: true });
    expect(await undo()).toEqual({ ...preview, kept: [] });
    expect(await undo()).toMatchObject({ restored: [], kept: [] });
    expect(picture(game)).toEqual(before);
    expect(await app.call('changes.redoTurn', { sessionId })).toMatchObject({ kept: [] });
    expect(picture(game)).toEqual(after);
  });

  test('a folder that became unreadable is not taken for deleted, nor for new afterwards', async ({ start, disk }) => {
    const file = disk.write('game/locked/file', 'mine');
    const { turn, undo } = await start([disk.path('game')]);
    await turn('chmod 000 locked');
    expect(await undo()).toMatchObject({ restored: [], kept: [disk.path('game/locked')] });
    await turn('chmod 755 locked');
    await undo();
    chmodSync(disk.path('game/locked'), 0o755);
    expect(disk.read(file)).toBe('mine');
  });
});

test('undo leaves alone, and names, what changed later and what it has no copy of', async ({ start, disk }) => {
  const game = disk.folder('game');
  disk.write('game/.gitignore', 'secret*\nbuild/\nassets/\n*.log\n');
  for (const name of ['edited', 'plain', 'secret1', 'secret2', 'secret3', 'build/out', 'assets/art', 'src/code'])
    disk.write(`game/${name}`, `old ${name}`);
  disk.sh('truncate -s 20M shrinks huge', game);
  const { turn, undo } = await start([game]);
  await turn(`printf 'secret[23]\\nassets/\\nsrc/\\n*.log\\n' > .gitignore; for f in edited plain shrinks secret3 src/code; do echo agent > $f; done
    mv secret2 moved; mv assets/art art; mv huge huge2; mkdir made; echo a | tee made/a made/b made/x.log`);
  disk.write('game/edited', 'later');
  disk.write('game/made/b', 'later');
  expect(reasonsIn(disk, await undo())).toEqual({
    'game/edited': 'changed',
    'game/made/b': 'changed',
    'game/moved': 'only-copy',
    'game/art': 'only-copy',
    'game/huge': 'lost',
    'game/secret2': 'lost',
    'game/shrinks': 'large',
    'game/huge2': 'large',
    'game/secret3': 'ignored',
    'game/assets': 'ignored',
    'game/made/x.log': 'ignored',
  });
  const names = ['edited', 'plain', 'secret1', 'build/out', 'src/code', 'moved', 'art', 'shrinks', 'made/a'];
  expect(names.map((name) => disk.read(`game/${name}`))).toEqual([
    ...['later', 'old plain', 'old secret1', 'old build/out', 'old src/code'],
    ...['old secret2', 'old assets/art', 'agent\n', undefined],
  ]);
});

test('what Git tracks is put back although an ignore rule names it', async ({ start, disk }) => {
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

test('a commit that the turn made is named, and a look at the status is not', async ({ start, disk }) => {
  const { turn, undo } = await start([disk.repository('game')]);
  await turn('touch README.md new; git status');
  expect(await undo()).toMatchObject({ kept: [] });
  await turn('echo agent > README.md; git commit -qam agent');
  expect(reasonsIn(disk, await undo())).toEqual({ 'game/.git': 'git' });
});

test('of ignored files, what a file tool wrote is put back, and what a command changed is named', async ({
  start,
  disk,
  model,
}) => {
  const game = disk.folder('game');
  disk.write('game/.gitignore', '.env*\nbuild/\ncache/\nlocal/\n');
  for (const name of ['.env', 'build/deep/out', 'cache/file', 'local/settings']) disk.write(`game/${name}`, 'mine');
  disk.write('game/local/doomed', 'mine');
  const { app, work, turn, undo, sessionId } = await start([game]);
  const writing = (...paths) => ({
    calls: paths.map((path) => ({ name: 'write_file', input: { path, content: 'agent' } })),
  });
  const before = picture(game);
  const edit = call('edit_file', { path: '.env', old_text: 'mine', new_text: 'agent' });
  model.play(writing('code'), edit, writing('.env.new', 'local/settings', 'local/new/file'), DONE);
  await work.send('Write');
  const after = picture(game);
  const { restored, kept } = await undo();
  expect([restored.length, kept, picture(game)]).toEqual([5, [], before]);
  await app.call('changes.redoTurn', { sessionId });
  expect(picture(game)).toEqual(after);

  const command = call('shell', { command: 'echo first > .env; rm local/doomed' });
  model.play(command, writing('.env'), writing('local/settings'), DONE);
  await work.send('Write');
  expect(reasonsIn(disk, await undo())).toEqual({ 'game/.env': 'ignored', 'game/local': 'no-copy' });
  disk.sh('seq 30001 | xargs touch', 'game/cache');
  await turn('echo agent | tee code build/deep/out');
  expect(reasonsIn(disk, await undo())).toEqual({ 'game/build': 'ignored', 'game/cache': 'unchecked' });
});

test('among many files, a first snapshot that was taken early and a shared sweep miss nothing', async ({
  start,
  disk,
}) => {
  const game = disk.folder('game');
  disk.sh('mkdir {1..100}; for n in {1..100}; do echo $n/{1..201}; done | xargs touch', game);
  // Electron takes any file of this name for a folder.
  const archive = disk.write(
    'game/app.asar',
    readFileSync(join(dirname(process.env.BANYAN_TEST_ELECTRON), 'resources/default_app.asar')),
  );
  const { app, work, turn, undo } = await start([game]);
  await app.call('changes.warm', { workspaceId: work.workspace.id });
  expect(disk.has(`data/snapshots/${work.workspace.id}/v1.db`)).toBe(true);
  disk.sh('for n in {1..100}; do echo mine > $n/$n; done', game);
  const before = picture(game);
  await turn('for n in {1..100}; do echo agent | tee $n/$n $n/201; done; rm app.asar');
  const { restored, kept } = await undo();
  expect([restored.length, restored.at(-1), kept]).toEqual([201, archive, []]);
  expect(picture(game)).toEqual(before);
});

test('undo reaches back past a Locate, made after a restart too', async ({ start, launch, disk }) => {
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
  const next = await launch();
  await new Work(next, work.workspace, work.session).commit([{ path: again, movedFrom: moved }]);
  expect(await next.call('changes.redoTurn', { sessionId })).toMatchObject({ kept: [] });
  expect(disk.sh('cat new src/file', again)).toBe('agent\nagent\n');
});

test('a member that goes missing during a turn is named', async ({ start, disk, model }) => {
  const [game, usb] = ['game', 'usb'].map((name) => disk.folder(name));
  const { work, undo } = await start([game, usb]);
  const wait = pause();
  model.play(call('shell', { command: `touch new ${usb}/new` }), wait.step);
  const sending = work.send('go');
  await wait.reached;
  disk.sh('mv usb away');
  wait.release();
  await sending;
  expect(await undo()).toMatchObject({ restored: [`${game}/new`], kept: [usb] });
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

test('snapshots hold nothing hidden, are out of the sandbox’s reach, and go with their workspace', async ({
  start,
  disk,
}) => {
  disk.write('home/.ssh/key', 'PRIVATE-KEY');
  disk.write('home/file', 'ORDINARY-TEXT');
  disk.sh('ln -s .ssh/key link; ln -s .ssh folder-link', disk.home);
  const { app, work, turn } = await start([disk.root]);
  await turn('echo agent > home/file');
  const store = `${disk.data}/snapshots/${work.workspace.id}`;
  expect(disk.sh(`cat ${store}/* | grep -aoE 'PRIVATE-KEY|ORDINARY-TEXT|banyan\\.db' | sort -u`)).toBe(
    'ORDINARY-TEXT\n',
  );
  expect((await work.run(`cat ${store}/v1.db || touch ${store}/x`)).exitCode).toBe(1);
  await app.call('workspaces.remove', { id: work.workspace.id, stopRunning: true });
  await expect.poll(() => disk.has(store)).toBe(false);
});

test('a member that is added during a turn is covered, and one that is removed is named', async ({
  start,
  disk,
  model,
}) => {
  const [game, old, added] = ['game', 'old', 'added'].map((name) => disk.folder(name));
  for (const name of ['edited', 'untouched']) disk.write(`added/${name}`, 'old');
  const { app, work, undo, sessionId } = await start([game, old]);
  const wait = pause(call('shell', { command: `echo agent | tee ${added}/edited ${added}/new` }));
  model.play(call('shell', { command: `echo agent > ${old}/file` }), wait.step, DONE);
  const sending = work.send('go');
  await wait.reached;
  await work.commit([game, added]);
  // It queues behind the new member's snapshot.
  await app.call('changes.turns', { sessionId });
  wait.release();
  await sending;
  expect(await undo()).toMatchObject({ restored: [`${added}/edited`, `${added}/new`], kept: [`${old}/file`] });
  expect(disk.sh('cat *', added)).toBe('oldold');
});

test('a failed snapshot fails no turn, and the turn is said not to be undoable', async ({ start, disk }) => {
  disk.write('data/snapshots', 'in the way');
  const { app, turn, sessionId } = await start([disk.folder('game')]);
  await turn('echo agent > file');
  const message = expect.stringContaining('cannot be undone');
  expect(await app.attempt('changes.undoTurn', { sessionId })).toMatchObject({ ok: false, message });
  await app.page.getByRole('button', { name: 'Changes', exact: true }).click();
  await expect(app.page.getByRole('complementary', { name: 'Changes' })).toContainText('cannot be undone');
  expect(disk.read('game/file')).toBe('agent\n');
});

test('a file with the longest name, or of another group, is written and put back', async ({ start, disk, model }) => {
  const files = [disk.write(`game/${'长'.repeat(85)}`, 'mine'), disk.write('game/shared', 'mine')];
  if (IS_ROOT) chownSync(files[1], 0, 1234);
  const { work, undo } = await start([disk.path('game')]);
  const before = picture(disk.path('game'));
  model.play({ calls: files.map((path) => ({ name: 'write_file', input: { path, content: 'agent' } })) }, DONE);
  await work.send('Write');
  expect(files.map((path) => disk.read(path))).toEqual(['agent', 'agent']);
  expect(await undo()).toMatchObject({ kept: [] });
  expect(picture(disk.path('game'))).toEqual(before);
});
