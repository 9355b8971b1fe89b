import { expect, test } from '../support/fixtures.ts';
import { call, KEY } from '../support/model.ts';
import { Work } from '../support/work.ts';

const MODELS = {
  deepseek: 'deepseek-v4-pro',
  openai: 'gpt-5',
  anthropic: 'claude-sonnet-4-5',
  ollama: 'qwen3',
  compatible: 'any',
};

async function connect(app, model, kind, more = {}) {
  await app.call('models.save', {
    kind,
    name: '',
    baseUrl: model.url,
    apiKey: KEY,
    contextWindow: 100_000,
    models: [MODELS[kind]],
    ...more,
  });
  return (await app.call('models.settings')).providers.at(-1);
}

for (const kind of Object.keys(MODELS)) {
  test(`${kind}: a turn works across both members, and earlier messages stay as they were`, async ({
    app,
    disk,
    model,
  }) => {
    const pass = disk.write('engine/pass.c', 'int old_name;\n');
    const work = await Work.create(app, [disk.folder('game'), disk.path('engine')]);
    expect(await app.call('models.probe', { kind, baseUrl: `${model.url}/`, apiKey: ` ${KEY}\n` })).toEqual(
      model.models,
    );
    await connect(app, model, kind);
    const calls = [
      { name: 'edit_file', input: { path: pass, old_text: 'old_name', new_text: 'new_name' } },
      { name: 'shell', input: { command: 'cp ../engine/pass.c copy.c && touch ../outside' } },
    ];
    model.play({ reasoning: 'Both need it.', text: 'Renaming.', calls }, { text: ['Do', 'ne.'] }, { text: 'Again.' });
    expect(await work.send('Rename it in both')).toEqual({ ok: true, value: { outcome: 'done' } });
    await work.send('Thanks');

    expect([disk.read('game/copy.c'), disk.has('outside')]).toEqual(['int new_name;\n', false]);
    expect(JSON.stringify(model.messages(1))).toContain('outside the workspace');
    expect(JSON.stringify(model.messages(1))).toContain(
      /openai|anthropic/.test(kind) ? 'signed-reasoning' : 'Both need it.',
    );
    for (const index of [0, 1]) {
      const earlier = model.messages(index);
      expect(JSON.stringify(model.messages(index + 1).slice(0, earlier.length))).toBe(JSON.stringify(earlier));
    }
    const usage = { inputTokens: 100, cachedTokens: 60, outputTokens: 10, contextWindow: 100_000 };
    expect(await work.log()).toContainEqual(
      expect.objectContaining({ parts: [expect.objectContaining({ text: 'Done.' })], usage }),
    );
    expect(await app.sessions()).toMatchObject([{ title: 'Rename it in both' }]);
  });

  test(`${kind}: each fault gives its cause and a way on, and loses nothing`, async ({ app, disk, model }) => {
    const work = await Work.create(app, [disk.folder('a')]);
    const { id } = work.session;
    const provider = await connect(app, model, kind, { apiKey: 'sk-wrong-secret' });
    const failure = (message) => ({ ok: false, code: 'model', message: expect.stringMatching(message) });
    expect(await work.send('the request')).toEqual(failure(/rejected the key/));
    expect((await work.log()).at(-1)).toMatchObject({ outcome: 'failed', fault: { remedy: 'settings' } });
    await connect(app, model, kind, { id: provider.id });

    const limited = { error: { status: 429, message: 'Slow down' } };
    const hasArrived = () =>
      expect
        .poll(async () => Object.values((await app.call('sessions.log', { id })).live))
        .toEqual(['before the reset']);
    const faults = [
      [[limited, limited, limited], /rate limit/],
      [[() => ({ text: 'before the reset', hold: hasArrived(), drop: 'reset' })], /connection/],
      [
        [{ text: 'before the close', calls: [{ name: 'shell', input: { command: 'touch half' } }], drop: 'close' }],
        /connection/,
      ],
      [[{ text: 'before the limit', isCutOff: true }], /stopped before its end/],
    ];
    for (const [steps, message] of faults) {
      model.play(...steps);
      expect(await app.attempt('sessions.retry', { id })).toEqual(failure(message));
    }

    const overflow = { error: { status: 400, message: 'prompt is too long: 210000 tokens > 200000 maximum' } };
    const malformed = [
      { name: 'shell', input: '{"command": ' },
      { name: 'shell', input: { cmd: 'ls' } },
      { name: 'no such', input: {} },
    ];
    model.play(limited, { calls: malformed }, overflow, { text: 'the summary' }, { text: 'Done.' });
    expect(await app.call('sessions.retry', { id })).toEqual({ outcome: 'done' });
    expect(JSON.stringify(model.messages(-3))).toMatch(
      /the request.*before the reset.*before the close.*before the limit.*one JSON object.*Invalid arguments for shell.*no tool named/,
    );
    expect(JSON.stringify(model.messages())).toMatch(/the summary.*<workspace>.*the request/);
    expect(disk.has('a/half')).toBe(false);
    expect(JSON.stringify(await work.log())).not.toContain('-secret');
  });
}

test('a key never returns to the window or goes to another address; without a key store it is not stored', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch();
  const work = await Work.create(app, [disk.folder('a')]);
  expect(await work.send('hello')).toMatchObject({ code: 'no-model' });
  expect(await work.log()).toEqual([]);
  const { id } = await connect(app, model, 'compatible');
  const settings = await app.call('models.settings');
  expect(settings).toMatchObject({ keysPersist: false, providers: [{ hasKey: true }] });
  expect(JSON.stringify(settings)).not.toContain(KEY);
  const probe = (baseUrl) => app.attempt('models.probe', { id, kind: 'compatible', baseUrl });
  expect(await probe(`${model.url}/chat/completions`)).toMatchObject({ ok: true });
  expect(await probe(model.url.replace('127.0.0.1', 'localhost'))).toMatchObject({
    message: expect.stringContaining('provided: undefined'),
  });
  expect(await probe('api.example')).toMatchObject({ code: 'invalid' });

  model.play(call('shell', { command: "env; cat /proc/*/environ | tr '\\0' '\\n'" }), { text: 'Done.' });
  await work.send('hello');
  expect(model.results()[0]).toContain('PATH=');
  await app.quit();
  expect(disk.sh(`grep -rl ${KEY} data || true`)).toBe('');
  expect(await (await launch()).call('models.settings')).toMatchObject({ providers: [{ id, hasKey: false }] });
});

test('each session keeps the model that was picked for it', async ({ app, disk, model }) => {
  const [first, second] = [await Work.create(app, [disk.folder('a')]), await Work.create(app, [disk.folder('b')])];
  const { id: providerId } = await connect(app, model, 'compatible', { models: ['small', 'large'] });
  await app.call('models.choose', { sessionId: first.session.id, providerId, model: 'small' });
  await app.call('models.choose', { providerId, model: 'large' });
  model.play({ text: '1' }, { text: '2' });
  for (const work of [first, second]) await work.send('hello');
  expect(model.requests.map((body) => body.model)).toEqual(['small', 'large']);
});

test('the first message names a session that began with a command, unless the user has named it', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  const [automatic, named] = [await Work.create(app, [disk.folder('a')]), await Work.create(app, [disk.folder('b')])];
  for (const work of [automatic, named]) await work.run('ls');
  await app.call('sessions.update', { id: named.session.id, title: 'Mine' });
  model.play({ text: '1' }, { text: '2' }, { text: '3' });
  for (const work of [automatic, named]) await work.send('Fix the flicker');
  await automatic.send('Thanks');
  expect((await app.sessions()).map(({ title }) => title)).toEqual(['Fix the flicker', 'Mine']);
});

test('a model picked in one session does not get the history of another; an empty reply can be retried', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  const work = await Work.create(app, [disk.folder('a')]);
  model.play({ text: '' }, { text: 'One.' }, { text: 'Two.' });
  expect(await work.send('go')).toMatchObject({ code: 'model', message: expect.stringContaining('empty') });
  await app.call('sessions.retry', { id: work.session.id });

  const { id: providerId } = await connect(app, model, 'compatible', { models: ['other'] });
  const { id: sessionId } = await app.call('sessions.create', { workspaceId: work.workspace.id });
  await app.call('models.choose', { sessionId, providerId, model: 'other' });
  await work.send('again');
  expect(model.requests.map((body) => body.model)).toEqual(Array(3).fill('scripted'));
});
