// What the provider tests share. Windowless tests use Node's fetch, and the app uses Electron's.
import { expect } from '../support/expect.ts';
import { KEY } from '../support/model.ts';
import { Work } from '../support/work.ts';

/** A model name for each kind of provider. */
export const MODELS = {
  deepseek: 'deepseek-v4-pro',
  openai: 'gpt-5',
  anthropic: 'claude-sonnet-4-5',
  ollama: 'qwen3',
  compatible: 'any',
};

/** Adds the scripted model as a provider of that kind, and returns the provider. */
export async function connect(app, model, kind, more = {}) {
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

/** Makes a provider fail in every way, and checks the messages and that the turn can be retried. */
export async function checkProviderErrors({ app, disk, model }, kind) {
  const work = await Work.create(app, [disk.folder('a')]);
  const { id } = work.session;
  const provider = await connect(app, model, kind, { apiKey: 'sk-wrong-secret' });
  const failure = (message) => ({ ok: false, code: 'model', message: expect.stringMatching(message) });
  expect(await work.send('the request')).toEqual(failure(/rejected the API key/));
  expect((await work.log()).at(-1)).toMatchObject({ outcome: 'failed', fault: { remedy: 'settings' } });
  await connect(app, model, kind, { id: provider.id });

  const limited = { error: { status: 429, message: 'Slow down' } };
  const hasArrived = () =>
    expect.poll(async () => Object.values((await app.call('sessions.log', { id })).live)).toEqual(['before the reset']);
  const errors = [
    [[limited, limited, limited], /rate limit/],
    [[() => ({ text: 'before the reset', hold: hasArrived(), drop: 'reset' })], /connection/],
    [
      [{ text: 'before the close', calls: [{ name: 'shell', input: { command: 'touch half' } }], drop: 'close' }],
      /connection/,
    ],
    [[{ text: 'before the limit', isCutOff: true }], /was cut off/],
  ];
  for (const [steps, message] of errors) {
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
}
