// The app's process ends in the middle of a turn.
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';
import { DONE, sleeper } from './steps.ts';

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
    // Undo logs what the turn changed once it has rescanned the folder, which may be before or after this call.
    const events = (await again.call('sessions.log', { id })).events.filter(({ about }) => about !== 'turn-changed');
    expect(events.slice(-4).map(({ type }) => type)).toEqual(['tool-call', 'tool-result', 'tool-result', 'turn-end']);
    expect(events.at(-1).outcome).toBe('interrupted');
    expect(await again.call('sessions.retry', { id })).toEqual({ outcome: 'done' });
    expect(model.results()).toHaveLength(2);
  });
}
