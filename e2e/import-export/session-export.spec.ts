import { expect, test } from '../support/fixtures.ts';
import { call } from '../support/model.ts';
import { Work } from '../support/work.ts';
import { button, partsOf } from '../window/parts.ts';

test('a session is exported with what was said, run and changed', async ({ launch, disk, model }) => {
  const app = await launch({ env: model.env });
  const { sidebar, choose } = partsOf(app);
  disk.write('game/pass.cpp', 'old name\nunchanged\n');
  disk.write('game/notes', 'only read\n');
  const work = await Work.create(app, [disk.path('game')]);
  model.play(
    call('read_file', { path: 'notes' }),
    call('edit_file', { path: 'pass.cpp', old_text: 'old', new_text: 'new' }),
    { text: '已**完成**。' },
  );
  await work.send('重命名');
  await work.run('echo checked; exit 3');

  await app.answerSaveDialog(disk.path('out.md'));
  await button(sidebar, '重命名').click({ button: 'right' });
  await choose('Export as Markdown');
  await expect
    .poll(() => disk.read('out.md'))
    .toContain(`# 重命名\n\n- Workspace: Skyfall\n- Working folder: \`${disk.path('game')}\``);
  const text = disk.read('out.md');
  expect(text).toContain('## You\n\n> 重命名\n\n## Agent\n\n**Read** `notes`\n\n**Edited** `pass.cpp`\n\n```diff\n');
  expect(text).toContain('-old name\n+new name');
  expect(text).toContain(
    '已**完成**。\n\n## Command\n\n```sh\necho checked; exit 3\n```\n\n```text\nchecked\n```\n\n*Exit code 3*\n',
  );
});

test('the transcript says which secrets are masked, and an export has only their masks', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  const { sidebar, transcript, choose } = partsOf(app);
  disk.write('game/.env', 'PORT=3000\nDB_PASSWORD=password\nAPI_KEY=q7Zp2Lx9Vb4Nc8Rt1Kd6\n');
  const work = await Work.create(app, [disk.path('game')]);
  model.play(call('edit_file', { path: '.env', old_text: '3000', new_text: '4000' }), { text: 'Done.' });
  await work.send('Change the port');
  await work.run('cat .env');
  await button(sidebar, 'Change the port').click();
  await expect(transcript).toContainText('API_KEY=q7Zp2Lx9Vb4Nc8Rt1Kd6');
  await expect(transcript).toContainText('Secret values hidden from the model: DB_PASSWORD, API_KEY');

  await app.answerSaveDialog(disk.path('out.md'));
  await button(sidebar, 'Change the port').click({ button: 'right' });
  await choose('Export as Markdown');
  await expect.poll(() => disk.read('out.md')).toContain('PORT=4000\nDB_PASSWORD=[masked:DB_PASSWORD');
  expect(disk.read('out.md')).not.toMatch(/q7Zp2|=password/);
});

test('a log of more than one page is exported whole, from the palette', async ({ app, disk }) => {
  const { page, header } = partsOf(app);
  const { session } = await Work.create(app, [disk.folder('game')]);
  await page.evaluate(async (id) => {
    for (let number = 1; number <= 510; number++) await window.banyan.sessions.run({ id, command: `echo ${number}` });
  }, session.id);
  await expect(header).toContainText('echo 1');
  await app.answerSaveDialog(disk.path('out.md'));
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox').fill('Export as Markdown');
  await page.getByRole('option', { name: 'Export as Markdown' }).click();
  await expect(page.getByText(`Exported to ${disk.path('out.md')}`)).toBeVisible();
  expect(disk.read('out.md').match(/^\d+$/gm).map(Number)).toEqual(
    Array.from({ length: 510 }, (_, index) => index + 1),
  );
});

test('an export follows no link, and says when it cannot write', async ({ app, disk }) => {
  disk.write('precious', 'mine');
  disk.sh('ln -s precious out.md');
  const { session } = await Work.create(app, [disk.folder('game')]);
  for (const [name, words] of [
    ['out.md', 'is a link'],
    ['gone/out.md', 'Could not write'],
  ]) {
    await app.answerSaveDialog(disk.path(name));
    expect((await app.attempt('exports.markdown', { sessionId: session.id, title: 'a', text: 'b' })).message).toContain(
      words,
    );
  }
  expect(disk.read('precious')).toBe('mine');
});
