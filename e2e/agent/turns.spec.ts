import { randomUUID } from 'node:crypto';
import { outsideServer } from '../conformance/row.ts';
import { expect, test } from '../support/fixtures.ts';
import { call } from '../support/model.ts';
import { processesWith, stubbornChildren, Work } from '../support/work.ts';

const DONE = { text: 'Done.' };
const ofType = async (work, type) => (await work.log()).filter((event) => event.type === type);
const sleeper = (more = '') => ({
  calls: [
    { name: 'shell', input: { command: `${more} touch begun; sleep 100` } },
    { name: 'shell', input: { command: 'touch second' } },
  ],
});

async function answer(app, work, isAllowed) {
  await expect.poll(() => app.call('sessions.activity')).toEqual({ [work.session.id]: 'waiting' });
  const { callId, request, reason } = (await ofType(work, 'approval')).at(-1);
  await app.call('sessions.answer', { id: work.session.id, callId, isAllowed });
  return { ...request, reason };
}

test('the model is told of every member and its instructions once, and again only of what changes', async ({
  launch,
  disk,
  model,
}) => {
  disk.write('x/app/AGENTS.md', '\ufeffRule of x\r\n');
  disk.write('x/app/CLAUDE.md', 'Shadowed');
  disk.write('y/app/CLAUDE.md', 'Rule of y');
  disk.write('home/.ssh/key', 'Private');
  disk.sh('ln -s ~/.ssh/key AGENTS.md', disk.folder('z'));
  const [x, y, z] = ['x/app', 'y/app', 'z'].map((name) => disk.path(name));
  const work = await Work.create(await launch({ env: model.env }), [x, { path: y, access: 'read' }]);
  model.play(DONE, DONE, DONE, DONE);
  await work.send('one');
  await work.run('echo from-the-user');
  await work.send('two', [disk.write('y/app/big', 'y'.repeat(100_000))]);
  expect(await ofType(work, 'context')).toMatchObject([
    { instructions: [{ path: `${x}/AGENTS.md` }, { path: `${y}/CLAUDE.md` }] },
  ]);
  expect(model.messages()[1].content).toContain(
    `- "x/app": "${x}" (primary, read and write)\n- "y/app": "${y}" (read-only)`,
  );
  expect(model.messages()[1].content).toContain(`applies-to="${x}" file="${x}/AGENTS.md">\nRule of x\n</instructions>`);
  expect(model.messages().at(-2).content).toContain('$ echo from-the-user\nfrom-the-user');
  expect(model.messages().at(-1).content).toMatch(new RegExp(`^two\n\n<file path="${y}/big">\ny{40000}\n\\[Cut here`));

  await work.commit([x, { path: y, access: 'read', alias: 'tools' }]);
  await work.send('three');
  expect(model.messages().at(-2).content).toContain('- "tools"');
  await work.commit([x, y, z], { network: true });
  await work.send('four');
  expect(model.messages().at(-2).content).toContain('Network: on');
  expect(JSON.stringify(model.messages()).match(/Rule of .|Shadowed|Private/g)).toEqual(['Rule of x', 'Rule of y']);
});

test('a long session is compacted before it overflows, and keeps its context and its request', async ({
  launch,
  disk,
  model,
}) => {
  disk.write('a/AGENTS.md', 'Rule of a');
  const work = await Work.create(await launch({ env: model.env }), [disk.path('a')]);
  model.play(
    { text: 'early answer' },
    { ...call('shell', { command: 'echo late output' }), inputTokens: 110_000 },
    { text: 'the summary' },
    DONE,
    DONE,
  );
  await work.send('early request');
  await work.send('current request');
  expect(model.requests[2].tools).toBeUndefined();
  expect(model.messages(2)[1].content).toMatch(/early request[\s\S]*early answer[\s\S]*late output/);
  await work.send('next');
  const expected = [/the summary/, /<workspace>[\s\S]*Rule of a/, /^current request$/, /^Done/, /^next$/];
  expect(
    model
      .messages()
      .slice(1)
      .map(({ content }) => content),
  ).toEqual(expected.map((text) => expect.stringMatching(text)));
});

test('a folder is added only once the user allows it, by an ordinary commit, and the turn goes on', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  const tools = disk.folder('tools');
  disk.sh('ln -s ../tools harmless', disk.folder('a'));
  const work = await Work.create(app, [disk.path('a')]);
  const ask = call('request_access', { path: 'harmless', reason: 'The build lives there' });
  const write = call('write_file', { path: `${tools}/file`, content: 'x' });
  model.play(write, call('request_access', { path: '/no/such' }), ask, write, DONE, ask, write, DONE);

  const denied = work.send('go');
  expect(await answer(app, work, false)).toEqual({
    kind: 'folder',
    path: tools,
    broad: false,
    reason: 'The build lives there',
  });
  await denied;
  expect(model.results()).toEqual(
    [/call request_access/, /does not exist/, /did not allow/, /refused/].map((text) => expect.stringMatching(text)),
  );
  expect(disk.has('tools/file')).toBe(false);

  const allowed = work.send('again');
  await answer(app, work, true);
  expect(await allowed).toMatchObject({ value: { outcome: 'done' } });
  expect(disk.read('tools/file')).toBe('x');
  expect(await app.call('workspaces.list')).toMatchObject([
    { revision: 2, members: [{}, { path: tools, access: 'write' }] },
  ]);
  expect(model.messages(-2).at(-1).content).toContain(`"tools": "${tools}" (read and write)`);
  expect(await app.call('changes.undoTurn', { sessionId: work.session.id })).toMatchObject({
    restored: [`${tools}/file`],
    kept: [],
  });
});

test('the network, and one command outside the sandbox, are asked for; no answer means no', async ({
  launch,
  disk,
  model,
}) => {
  using server = await outsideServer({ host: '127.0.0.1', port: 0 });
  const app = await launch({ env: model.env });
  const work = await Work.create(app, [disk.folder('a')]);
  const tag = randomUUID();
  const command = `touch ../once; sh -c 'sleep 100; : ${tag}' &`;
  for (const [request, next] of [
    [{ command }, 'touch ../twice'],
    [{ network: true }, server.connect],
  ]) {
    model.play(call('request_access', request), call('shell', { command: next }), DONE);
    const turn = work.send('go');
    await answer(app, work, true);
    await turn;
  }
  expect([disk.has('once'), disk.has('twice'), processesWith(tag), server.visits()]).toEqual([true, false, [], 1]);

  model.play(call('request_access', { command: 'touch ../unanswered' }));
  const turn = work.send('go');
  await expect.poll(() => app.call('sessions.activity')).toEqual({ [work.session.id]: 'waiting' });
  await app.call('sessions.stop', { id: work.session.id });
  expect(await turn).toMatchObject({ value: { outcome: 'stopped' } });
  const { callId } = (await ofType(work, 'approval')).at(-1);
  expect(await app.attempt('sessions.answer', { id: work.session.id, callId, isAllowed: true })).toMatchObject({
    code: 'not-found',
  });
  expect(disk.has('unanswered')).toBe(false);
});

test('a commit during a turn stops the running tool, tells the model, and the turn goes on under the new set', async ({
  launch,
  disk,
  model,
}) => {
  const [a, b] = ['a', 'b'].map((name) => disk.folder(name));
  const work = await Work.create(await launch({ env: model.env }), [a, b]);
  model.play(sleeper(), call('shell', { command: `touch after ${b}/after` }), DONE);
  const turn = work.send('go');
  await expect.poll(() => disk.has('a/begun')).toBe(true);
  expect(await work.tryCommit([a], { stopRunning: false })).toMatchObject({ code: 'busy' });
  await work.commit([a]);
  expect(await turn).toMatchObject({ value: { outcome: 'done' } });
  expect(model.results()).toEqual(
    [/Interrupted: the workspace/, /Not run/, /refused/].map((text) => expect.stringMatching(text)),
  );
  expect(model.messages(1).at(-1).content).toMatch(/^<workspace>/);
  expect(['a/after', 'a/second', 'b/after'].map((name) => disk.has(name))).toEqual([true, false, false]);
});

test('Stop ends the tool and the turn’s servers, keeps a partial response, and every call has one result', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  const work = await Work.create(app, [disk.folder('a')]);
  const { id } = work.session;
  const tag = randomUUID();
  model.play(
    call('shell', { command: stubbornChildren(tag, disk.path('a')) }),
    sleeper(),
    { text: 'half a', hold: new Promise(() => undefined) },
    DONE,
  );
  const first = work.send('go');
  await expect.poll(() => disk.has('a/begun')).toBe(true);
  await app.call('sessions.stop', { id });
  expect([processesWith(tag), await app.call('running.list'), disk.has('a/second')]).toEqual([[], [], false]);
  expect(await first).toMatchObject({ value: { outcome: 'stopped' } });

  const second = work.send('again');
  await expect.poll(async () => Object.values((await app.call('sessions.log', { id })).live)).toEqual(['half a']);
  expect(await app.attempt('sessions.delete', { id })).toMatchObject({ code: 'busy' });
  await app.call('sessions.stop', { id });
  await second;
  await work.send('third');
  expect(model.results()).toHaveLength(3);
  expect(
    model
      .messages()
      .slice(-3)
      .map(({ content }) => content),
  ).toEqual(['half a', '[The user stopped this turn.]', 'third']);
});

for (const end of ['quit', 'kill']) {
  test(`after a ${end} in the middle of a tool, each call has one result and the session resumes`, async ({
    launch,
    disk,
    model,
  }) => {
    const app = await launch({ env: model.env });
    const work = await Work.create(app, [disk.folder('a')]);
    const { id } = work.session;
    model.play(sleeper(), DONE);
    work.send('go').catch(() => undefined);
    await expect.poll(() => disk.has('a/begun')).toBe(true);
    await app[end]();

    const again = await launch({ env: model.env });
    const { events } = await again.call('sessions.log', { id });
    expect(events.slice(-4).map(({ type }) => type)).toEqual(['tool-call', 'tool-result', 'tool-result', 'turn-end']);
    expect(events.at(-1).outcome).toBe('interrupted');
    expect(await again.call('sessions.retry', { id })).toEqual({ outcome: 'done' });
    expect(model.results()).toHaveLength(2);
  });
}

test('ten sessions run side by side, and two messages to one session take turns', async ({ launch, disk, model }) => {
  const app = await launch({ env: model.env });
  const work = await Work.create(app, [disk.folder('a')]);
  const allAsked = Promise.withResolvers();
  model.play(...Array(10).fill({ ...DONE, hold: allAsked.promise }), { text: 'first answer' }, DONE);
  const turns = Array.from({ length: 10 }, async () => {
    const { id } = await app.call('sessions.create', { workspaceId: work.workspace.id });
    return app.call('sessions.send', { id, text: 'go' });
  });
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(10);
  allAsked.resolve();
  await Promise.all(turns);
  await Promise.all([work.send('one'), work.send('two')]);
  expect(
    model
      .messages()
      .slice(-3)
      .map(({ content }) => content),
  ).toEqual(['one', 'first answer', 'two']);
});

test('with the session’s folder gone, a message is refused by name and nothing is logged', async ({
  launch,
  disk,
  model,
}) => {
  const work = await Work.create(await launch({ env: model.env }), [disk.folder('volume/a')]);
  disk.sh('mv volume ejected');
  expect(await work.send('hello')).toMatchObject({ code: 'invalid', path: disk.path('volume/a') });
  expect(await work.log()).toEqual([]);
});

test('a system notification says which session is done, when the window is not in front', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  await app.electron.evaluate(({ BrowserWindow, Notification }) => {
    // The test display has neither a window manager nor a notification server.
    BrowserWindow.getAllWindows()[0].isFocused = () => false;
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      globalThis.shown = [this.title, this.body];
    };
  });
  model.play(DONE);
  await (await Work.create(app, [disk.folder('a')])).send('Fix the flicker');
  expect(await app.electron.evaluate(() => globalThis.shown)).toEqual(['Fix the flicker', 'The agent has finished.']);
});

test('a message at the limit is sent, and one past it is refused by name and not logged', async ({
  launch,
  disk,
  model,
}) => {
  const work = await Work.create(await launch({ env: model.env }), [disk.folder('a')]);
  expect(await work.send('x'.repeat(200_001))).toMatchObject({
    code: 'invalid',
    message: expect.stringContaining('The limit is 200000'),
  });
  expect(await work.log()).toEqual([]);
  model.play(DONE);
  await work.send('x'.repeat(200_000));
  expect(model.messages().at(-1).content).toHaveLength(200_000);
});
