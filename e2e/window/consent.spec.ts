import { expect, test } from '../support/fixtures.ts';
import { call } from '../support/model.ts';
import { Work } from '../support/work.ts';
import { button, partsOf } from './parts.ts';

/** Types a line in a terminal, and waits until these programs run. */
async function start(app, terminal, line, names) {
  await terminal.type(`${line}\r`);
  await expect.poll(() => app.call('running.names')).toEqual(names);
}

test('Save names a terminal’s program, by Enter too, and asks again about one that starts meanwhile', async ({
  app,
  disk,
}) => {
  const { page, editor, question, row } = partsOf(app);
  const work = await Work.create(app, [disk.folder('game'), disk.folder('engine')]);
  const terminal = await work.terminal();
  await start(app, terminal, 'sleep 601 &', ['sleep 601']);
  await button(page, 'Edit workspace').click();
  await button(row('engine'), 'Remove').click();
  await row('game').getByRole('textbox').press('Enter');
  await expect(question.getByRole('listitem')).toHaveText(['sleep 601']);
  await page.keyboard.press('Enter');
  await expect(question).toBeHidden();
  expect(await app.call('running.names')).toEqual(['sleep 601']);

  await button(editor, 'Save').click();
  await expect(question).toBeVisible();
  await start(app, terminal, 'sleep 602', ['sleep 601', 'sleep 602']);
  await button(question, 'Stop and save').click();
  await expect(question.getByRole('listitem')).toHaveText(['sleep 601', 'sleep 602']);
  expect(await app.call('workspaces.list')).toMatchObject([{ revision: 1 }]);
  await button(question, 'Stop and save').click();
  await expect(page.locator('.modal')).toHaveCount(0);
  expect(await app.call('workspaces.list')).toMatchObject([{ revision: 2 }]);
  await expect.poll(() => app.call('running.names')).toEqual([]);
});

test('a loop that keeps starting programs is asked about three times, and no more', async ({ app, disk }) => {
  const { page, question } = partsOf(app);
  const terminal = await (await Work.create(app, [disk.folder('game')])).terminal();
  await start(app, terminal, 'for n in 1 2 3 4; do head -n 1 - $n; done', ['head -n 1 - 1']);
  await button(page, 'Running (1)').click();
  await button(page, 'Stop').click();
  for (const round of [1, 2, 3]) {
    await expect(question).toContainText(`head -n 1 - ${round}`);
    expect((await question.textContent()).includes('keep starting')).toBe(round === 3);
    await start(app, terminal, '', [`head -n 1 - ${round + 1}`]);
    await button(question, 'Stop and continue').click();
  }
  await expect.poll(() => app.call('running.list')).toEqual([]);
});

test('the confirmations of other actions name the program too, and Cancel leaves it running', async ({ app, disk }) => {
  const { page, editor, sidebar, question, choose } = partsOf(app);
  const work = await Work.create(app, [disk.folder('game')]);
  await start(app, await work.terminal(), 'sleep 601', ['sleep 601']);
  const chooseMode = async (name) => {
    await button(page, 'Workspace write').last().click();
    await choose(name);
  };
  const acts = [
    () => chooseMode('Read-only'),
    () => chooseMode('Full access'),
    () => button(sidebar, 'Untitled').press('Delete'),
    () => button(sidebar, 'Untitled').press('Control+Shift+A'),
    async () => {
      await button(page, 'Edit workspace').click();
      await button(editor, 'Remove workspace').click();
    },
    async () => {
      await button(editor, 'Sandbox settings').click();
      await button(editor, 'Clear').click();
    },
  ];
  for (const act of acts) {
    await act();
    await expect(question.getByRole('listitem')).toHaveText(['sleep 601']);
    await button(question, 'Cancel').click();
    await expect(question).toBeHidden();
  }
  expect(await app.call('running.names')).toEqual(['sleep 601']);
});

test('an access request lists the programs that allowing it will stop, and keeps the list current', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  const { transcript, say } = partsOf(app);
  const terminal = await (await Work.create(app, [disk.folder('game')])).terminal();
  model.play(call('request_access', { path: disk.folder('engine') }), { text: 'Done.' });
  await say('Go');
  const card = transcript.locator('.approval');
  await expect(card).toContainText('1 terminal will be restarted.');
  await start(app, terminal, 'sleep 601', ['sleep 601']);
  await expect(card.getByRole('listitem')).toHaveText(['sleep 601']);
  await button(card, 'Allow').click();
  await expect(transcript).toContainText('Done.');
  expect(await app.call('workspaces.list')).toMatchObject([{ members: { length: 2 } }]);
});
