import { call } from '../support/model.ts';
import { expect, test } from '../support/windowless.ts';
import { Work } from '../support/work.ts';
import { resultsOf } from './steps.ts';

test('the shell takes a directory and a timeout, and runs servers in the background', async ({
  launch,
  disk,
  model,
}) => {
  const app = launch({ env: model.env });
  const work = await Work.create(app, [disk.folder('a'), disk.folder('b')]);
  const [where, slow, started] = await resultsOf(
    work,
    model,
    ['shell', { command: 'pwd', directory: '../b' }],
    ['shell', { command: 'echo begun; sleep 100', timeout: 0.3 }],
    ['shell', { command: 'echo early; until [ -e go ]; do sleep 0.02; done; echo late; sleep 100', background: true }],
  );
  expect(where).toBe(`${disk.path('b')}\n[Exit code 0]`);
  expect(slow).toMatch(/^begun[\s\S]*Timed out after 0.3 s/);
  const [, logFile] = /^early\n.*goes to (\S+)\. With the network off.*not the user's browser/.exec(started);
  model.play(
    call('shell', { command: `touch go; until grep -q late ${logFile}; do sleep 0.02; done; cat ${logFile}` }),
    { text: 'Done.' },
  );
  await work.send('go on');
  expect(model.results().at(-1)).toBe('early\nlate\n[Exit code 0]');
  expect(await app.call('running.list')).toMatchObject([{ kind: 'background' }]);
});
