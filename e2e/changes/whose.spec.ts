// Which changes count as a turn's own, when somebody else is at work in the same folders.
import { setTimeout } from 'node:timers/promises';
import { expect } from '../support/fixtures.ts';
import { call } from '../support/model.ts';
import { DONE, pause, test } from './turn.ts';

for (const tool of ['shell', 'write_file']) {
  test(`what the user saves while the model thinks is left alone, unless chosen, after ${tool}`, async ({
    start,
    disk,
    model,
  }) => {
    const [edited, agents, both] = ['edited', 'agents', 'both'].map((name) => disk.write(`game/${name}`, 'old'));
    const { app, work, undo, sessionId } = await start([disk.path('game')]);
    const inputFor = (path) => (tool === 'shell' ? { command: `printf agent > ${path}` } : { path, content: 'agent' });
    const wait = pause();
    model.play({ calls: [agents, both].map((path) => ({ name: tool, input: inputFor(path) })) }, wait.step);
    const sending = work.send('go');
    await wait.reached;
    // Beyond the slack that is allowed for a file system's clock.
    await setTimeout(600);
    const notes = disk.write('game/notes', 'mine');
    for (const path of [edited, both]) disk.write(path, 'mine');
    wait.release();
    await sending;
    const contents = () => [agents, both, edited, notes].map((path) => disk.read(path));
    const { reasons } = await undo({ chosen: { [agents]: false } });
    expect(reasons).toEqual({ [both]: 'outside', [edited]: 'outside', [notes]: 'outside' });
    expect(contents()).toEqual(['agent', 'mine', 'mine', 'mine']);
    await undo({ chosen: { [both]: true } });
    expect(contents()).toEqual(['old', 'old', 'mine', 'mine']);
    expect(await app.call('changes.redoTurn', { sessionId })).toMatchObject({ kept: [] });
    expect(contents()).toEqual(['agent', 'mine', 'mine', 'mine']);
  });
}

test('what a command left running, or did many events ago, is still the turn’s', async ({ start, disk, model }) => {
  const game = disk.folder('game');
  const { work, undo } = await start([game]);
  const reads = { calls: Array(110).fill({ name: 'read_file', input: { path: `${game}/early` } }) };
  const wait = pause();
  model.play(
    call('shell', { command: 'echo x > early; (sleep 1; echo x > late) >/dev/null 2>&1 &' }),
    reads,
    wait.step,
  );
  const sending = work.send('go');
  await wait.reached;
  await expect.poll(() => disk.read('game/late')).toBe('x\n');
  wait.release();
  await sending;
  expect(await undo()).toMatchObject({ restored: [`${game}/early`, `${game}/late`], kept: [] });
});

test('overlapping turns each undo their own changes, and not while they run', async ({ start, disk, model }) => {
  const game = disk.folder('game');
  const { app, work, undo } = await start([game]);
  const other = await app.call('sessions.create', { workspaceId: work.workspace.id });
  const [first, second] = [pause(call('write_file', { path: `${game}/mine-too`, content: 'x' })), pause()];
  model.play(
    call('shell', { command: 'echo 1 > mine' }),
    first.step,
    call('shell', { command: 'echo 2 > theirs' }),
    second.step,
    DONE,
  );
  const mine = work.send('one');
  await first.reached;
  expect(await app.attempt('changes.undoTurn', { sessionId: work.session.id })).toMatchObject({ code: 'busy' });
  const theirs = app.call('sessions.send', { id: other.id, text: 'two' });
  await second.reached;
  first.release();
  await mine;
  second.release();
  await theirs;
  expect(await undo()).toMatchObject({ restored: [`${game}/mine`, `${game}/mine-too`], kept: [] });
  expect(await undo({ sessionId: other.id })).toMatchObject({ restored: [`${game}/theirs`], kept: [] });
});

test('a turn that a crash cut short can be undone, apart from what changed since', async ({
  start,
  launch,
  disk,
  model,
}) => {
  const [early, late] = ['early', 'late'].map((name) => disk.write(`game/${name}`, 'old'));
  const { app, work, sessionId } = await start([disk.path('game')]);
  const wait = pause();
  model.play(call('shell', { command: 'echo agent | tee early late; sleep 1.5' }), wait.step);
  work.send('go').catch(() => 'The window is gone.');
  await wait.reached;
  await app.kill();
  disk.write(late, 'mine');
  expect(await (await launch()).call('changes.undoTurn', { sessionId })).toMatchObject({
    restored: [early],
    kept: [late],
  });
  expect([disk.read(early), disk.read(late)]).toEqual(['old', 'mine']);
});

test('what the user saves before allowing a command is left alone', async ({ start, disk, model }) => {
  const [allowed, later, mine] = ['allowed', 'later', 'mine'].map((name) => disk.write(`game/${name}`, 'old'));
  const { app, work, undo, sessionId } = await start([disk.path('game')]);
  const calls = [
    { name: 'request_access', input: { command: 'echo agent > allowed' } },
    { name: 'shell', input: { command: 'echo agent > later' } },
  ];
  model.play({ calls }, DONE);
  const sending = work.send('go');
  await expect.poll(() => app.call('sessions.activity')).toEqual({ [sessionId]: 'waiting' });
  disk.write(mine, 'mine');
  // Beyond the slack that is allowed for a file system's clock.
  await setTimeout(600);
  const { callId } = (await app.call('sessions.log', { id: sessionId })).events.at(-1);
  await app.call('sessions.answer', { id: sessionId, callId, isAllowed: true });
  await sending;
  expect(await undo()).toMatchObject({ restored: [allowed, later], kept: [mine] });
});
