import { randomUUID } from 'node:crypto';
import { expect, test } from '../support/windowless.ts';
import { processesWith, stubbornChildren, Work } from '../support/work.ts';

test('a command gives its exit code and both outputs in order, starts afresh, and is kept in the log', async ({
  app,
  disk,
}) => {
  const work = await Work.create(app, [disk.folder('a')]);
  const command = "echo 一; echo two >&2; printf '\\x1f\\xff'; cd /; LEAK=1; cat; exit 7";
  expect(await work.run(command)).toMatchObject({ outcome: 'exited', exitCode: 7, output: '一\ntwo\n\x1f\ufffd' });
  expect((await work.run('echo "$PWD [$LEAK$ELECTRON_RUN_AS_NODE]"')).output).toBe(`${disk.path('a')} []\n`);
  expect(await work.run('if then')).toMatchObject({ exitCode: 2, output: expect.stringContaining('syntax error') });
  expect((await work.log()).slice(0, 2)).toMatchObject([
    { seq: 1, type: 'command', command },
    { seq: 2, type: 'command-result', exitCode: 7 },
  ]);
});

test('commands run side by side, and input past the limit is refused', async ({ app, disk }) => {
  const work = await Work.create(app, [disk.folder('a')]);
  const results = await Promise.all(
    [1, 2, 3, 4, 5].map((n) => work.run(`touch ${n}; until [ $(ls | wc -l) = 5 ]; do sleep 0.01; done; echo ${n}`)),
  );
  expect(results.map(({ output }) => output).join('')).toBe('1\n2\n3\n4\n5\n');
  expect((await work.run(`wc -c <<< ${'x'.repeat(199_000)}`)).output).toBe('199001\n');
  for (const command of ['x'.repeat(200_001), 'a\0b']) {
    expect(await app.attempt('sessions.run', { id: work.session.id, command })).toMatchObject({ code: 'invalid' });
  }
});

test('a command returns when its shell exits, though a background child floods the output', async ({ app, disk }) => {
  const work = await Work.create(app, [disk.folder('a')]);
  expect(await work.run('yes & exit 3')).toMatchObject({ exitCode: 3, background: true });
  expect(await work.run('echo next')).toMatchObject({ output: 'next\n' });
});

test('output is bounded, keeping head and tail', async ({ app, disk }) => {
  const { output } = await (await Work.create(app, [disk.folder('a')])).run('seq 3000000');
  expect(output).toMatch(/^1\n2\n[\s\S]*\[… \d+ characters omitted …\][\s\S]*\n3000000\n$/);
  expect(output.length).toBeLessThan(65_000);
});

test('output streams, and Stop ends the command’s whole tree and no other', async ({ app, disk }) => {
  const work = await Work.create(app, [disk.folder('a')]);
  await work.run('sleep 100 &');
  const tag = randomUUID();
  const result = work.run(`${stubbornChildren(tag, disk.path('a'))}; echo so far; sleep 100`);
  await expect.poll(() => work.liveOutput()).toBe('so far\n');
  await app.call('running.stop', { id: (await work.log()).at(-1).callId });
  expect(processesWith(tag)).toEqual([]);
  expect(await result).toMatchObject({
    outcome: 'stopped',
    exitCode: null,
    output: expect.stringMatching(/^so far\n/),
  });
  expect(await app.call('running.list')).toMatchObject([{ label: 'sleep 100 &' }]);
});

test('if the host dies, the call fails as the sandbox’s failure, and the next one works', async ({ app, disk }) => {
  const work = await Work.create(app, [disk.folder('a')]);
  for (const victim of ["$(cut -d' ' -f4 /proc/$PPID/stat)", '$PPID']) {
    const failed = await app.attempt('sessions.run', { id: work.session.id, command: `kill -9 ${victim}; sleep 100` });
    expect(failed).toMatchObject({
      code: 'sandbox-failed',
      message: expect.stringContaining('sandbox process exited'),
    });
    expect((await work.log()).at(-1)).toMatchObject({ outcome: 'failed' });
    expect(await work.run('echo next')).toMatchObject({ output: 'next\n' });
  }
});

test('replacing the host for a changed repository says which background work ended', async ({ app, disk }) => {
  const work = await Work.create(app, [disk.repository('a')]);
  await work.run('sleep 100 &');
  disk.sh('git config changed.outside yes', 'a');
  await work.run('true');
  expect(await work.log()).toContainEqual(
    expect.objectContaining({ about: 'background-stopped', commands: ['sleep 100 &'] }),
  );
  await expect.poll(() => app.call('running.list')).toEqual([]);
});

test('without a pause between them, each command still gets a shell of its own, even after its spares were killed', async ({
  app,
  disk,
}) => {
  const work = await Work.create(app, [disk.folder('a')]);
  const outputs = [];
  for (let n = 0; n < 60; n++) {
    const background = n % 20 === 9 ? 'sleep 0.05 &' : '';
    outputs.push((await work.run(`echo ${n}$LEAK; LEAK=1; read; ${background}`)).output);
  }
  expect(outputs).toEqual(outputs.map((_, n) => `${n}\n`));
  await work.run(
    'for p in /proc/[0-9]*; do [ $p != /proc/$$ ] && grep -qx bash $p/comm && kill -9 $(basename $p); done; sleep 0.2',
  );
  expect((await work.run('echo next')).output).toBe('next\n');
  await expect.poll(() => app.call('running.list')).toEqual([]);
});
