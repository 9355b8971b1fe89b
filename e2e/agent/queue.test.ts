import { once } from 'node:events';
import { renameSync } from 'node:fs';
import { MAX_INPUT_LENGTH } from '../../app/session.ts';
import { expect, test } from '../support/windowless.ts';
import { Work } from '../support/work.ts';

/** A session whose first turn runs until `finish` is called. Each later turn replies at once. */
async function startBusy({ launch, disk, model }) {
  const app = launch({ env: model.env });
  const work = await Work.create(app, [disk.folder('game'), disk.folder('engine')]);
  const { id } = work.session;
  const { promise: hold, resolve: finish } = Promise.withResolvers();
  model.play({ text: 'One.', hold }, ...Array(4).fill({ text: 'More.' }));
  const first = app.attempt('queue.submit', { id, text: 'first' });
  await expect.poll(() => model.requests.length).toBe(1);
  return {
    ...{ app, work, id, first, finish },
    submit: (text: string, files?: string[]) => app.call('queue.submit', { id, text, files }),
  };
}

const queued = async (app, id) => (await app.call('queue.list'))[id] ?? [];
const userEvents = async (app, id) =>
  (await app.call('sessions.log', { id })).events.filter(({ type }) => type === 'user');
const sent = async (app, id) => (await userEvents(app, id)).map(({ content }) => content[0].text);
const idle = (app) => expect.poll(() => app.call('sessions.activity')).toEqual({});

test('queued messages and a waiting send run in order, and send resolves after its own turn', async ({
  launch,
  disk,
  model,
}) => {
  const { app, work, id, finish, submit } = await startBusy({ launch, disk, model });
  await submit('second');
  const third = work.send('third');
  await submit('fourth');
  expect(await queued(app, id)).toMatchObject([{ text: 'second' }, { text: 'fourth' }]);
  expect(await app.attempt('sessions.retry', { id })).toMatchObject({ code: 'busy' });
  finish();
  expect(await third).toEqual({ ok: true, value: { outcome: 'done' } });
  expect((await work.log()).filter(({ type }) => type === 'turn-end')).toHaveLength(3);
  await idle(app);
  expect(await sent(app, id)).toEqual(['first', 'second', 'third', 'fourth']);
  expect(await queued(app, id)).toEqual([]);
});

test('a message waits while it is edited, and can no longer be changed once it is sent', async ({
  launch,
  disk,
  model,
}) => {
  const { app, id, first, finish, submit } = await startBusy({ launch, disk, model });
  await submit('secnd');
  const [message] = await queued(app, id);
  await app.call('queue.setEditing', { messageId: message.id });
  finish();
  await first;
  expect(await app.call('sessions.activity')).toEqual({});
  await app.call('queue.update', { id, message: { ...message, text: 'second' } });
  await app.call('queue.setEditing', { messageId: null });
  expect(await app.attempt('queue.update', { id, message })).toMatchObject({ code: 'not-found' });
  expect(await app.attempt('queue.remove', { id, messageId: message.id })).toMatchObject({ code: 'not-found' });
  await idle(app);
  expect(await sent(app, id)).toEqual(['first', 'second']);
});

test('a waiting send passes a queue that a stop has paused, and its turn resumes that queue', async ({
  launch,
  disk,
  model,
}) => {
  const { app, work, id, submit } = await startBusy({ launch, disk, model });
  await submit('queued');
  const waiting = work.send('waiting');
  await app.call('sessions.stop', { id });
  expect(await waiting).toMatchObject({ ok: true });
  await idle(app);
  expect(await sent(app, id)).toEqual(['first', 'waiting', 'queued']);
});

test('after a restart the queue is paused, and it attaches only files that are still in a member', async ({
  launch,
  disk,
  model,
}) => {
  const { app, work, id, submit } = await startBusy({ launch, disk, model });
  const files = [disk.write('game/kept', 'kept'), disk.write('engine/dropped', 'dropped')];
  await submit('second', files);
  const waiting = work.send('never');
  await work.commit([disk.path('game')]);
  await app.quit();
  expect(await waiting).toMatchObject({ ok: false, message: 'Banyan is quitting.' });

  const again = launch({ env: model.env });
  expect(await queued(again, id)).toMatchObject([{ text: 'second', files }]);
  expect(await again.call('sessions.activity')).toEqual({});
  await again.call('queue.resume', { id });
  await idle(again);
  expect(await userEvents(again, id)).toMatchObject([
    {},
    { content: [{ text: 'second' }], attachments: [{ path: files[0] }] },
  ]);
  await again.quit();
  expect(await queued(launch(), id)).toEqual([]);
});

test('a message that cannot be logged keeps its place, and the window is told why', async ({ launch, disk, model }) => {
  const { app, id, submit } = await startBusy({ launch, disk, model });
  for (const text of ['second', 'third']) await submit(text);
  await app.call('sessions.stop', { id });
  const before = await queued(app, id);
  async function resumeAndFail() {
    const failed = once(app.events, 'queue.failed');
    await app.call('queue.resume', { id });
    return (await failed)[0].failure.message;
  }

  await app.call('queue.update', { id, message: { ...before[0], text: 'x'.repeat(MAX_INPUT_LENGTH + 1) } });
  expect(await resumeAndFail()).toContain('too long');
  await app.call('queue.update', { id, message: before[0] });
  renameSync(disk.path('game'), disk.path('moved'));
  expect(await resumeAndFail()).toContain('is not available');
  expect(await queued(app, id)).toEqual(before);

  renameSync(disk.path('moved'), disk.path('game'));
  await app.call('queue.resume', { id });
  await idle(app);
  expect(await sent(app, id)).toEqual(['first', 'second', 'third']);
});

test('an import is not repeated, and deleting the session erases its queue from the backups too', async ({
  launch,
  disk,
}) => {
  const app = launch();
  const { id } = (await Work.create(app, [disk.folder('game')])).session;
  const messages = [{ id: crypto.randomUUID(), text: 'zqxj-queued', files: [] }];
  for (const _ of [1, 2]) await app.call('queue.import', { id, messages });
  expect(await queued(app, id)).toEqual(messages);
  await app.quit();
  expect(disk.filesWith('zqxj', 'data/backups')).not.toEqual([]);

  const again = launch();
  await again.call('sessions.delete', { id });
  expect(await again.call('queue.list')).toEqual({});
  expect(await again.attempt('queue.import', { id, messages })).toMatchObject({ code: 'not-found' });
  await again.quit();
  expect(disk.filesWith('zqxj', 'data')).toEqual([]);
});
