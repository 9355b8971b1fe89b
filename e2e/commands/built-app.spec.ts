// Commands in the built app, where the tool host runs on Electron's own Node.
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';

test('a command does not inherit the variable that makes Electron run as Node', async ({ app, disk }) => {
  const work = await Work.create(app, [disk.folder('a')]);
  expect((await work.run('echo "[$ELECTRON_RUN_AS_NODE]"')).output).toBe('[]\n');
});

test('with full access, a command inherits none of Electron’s file descriptors', async ({ app, disk }) => {
  const work = await Work.create(app, [disk.folder('a')]);
  await work.setMode('full-access');
  expect(await work.run('ls /proc/self/fd')).toMatchObject({ output: '0\n1\n2\n3\n' });
});

test('a commit interrupts a command, and after a crash the command has exactly one result', async ({
  launch,
  disk,
}) => {
  const app = await launch();
  const work = await Work.create(app, [disk.folder('a')]);
  const first = work.run('echo first; sleep 100');
  await expect.poll(() => work.liveOutput()).toBe('first\n');
  await work.commit([disk.path('a'), disk.folder('b')]);
  expect(await first).toMatchObject({ outcome: 'interrupted', output: 'first\n' });

  work.run('echo second; sleep 100').catch(() => undefined);
  await expect.poll(() => work.liveOutput()).toBe('second\n');
  await app.kill();
  await (await launch()).quit();
  const { events } = await (await launch()).call('sessions.log', { id: work.session.id });
  expect(events.map((event) => event.outcome ?? event.type)).toEqual([
    'command',
    'interrupted',
    'command',
    'interrupted',
  ]);
});
