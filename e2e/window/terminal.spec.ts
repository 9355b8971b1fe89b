import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';
import { button, compose, partsOf } from './parts.ts';

test('tabs start in any member, and survive switching sessions and a reload', async ({ app, disk }) => {
  const { page, sidebar, screen, openTerminal, enter, choose } = partsOf(app);
  await app.call('workspaces.create', { members: [{ path: disk.folder('game') }, { path: disk.folder('engine') }] });
  await openTerminal();
  await enter('echo "first $((1))"');
  await button(page, 'Open a terminal in another folder').click();
  await choose('engine');
  await expect(screen).toContainText('engine$');
  await expect(page.getByRole('tab')).toHaveText(['game', 'engine']);
  // The shell reads the terminal's answer to this query. A second answer after a reload would appear at the prompt.
  await enter(`kept=yes; printf '\\e[c'; read -rsd c; echo "asked $((2))"`);
  await expect(screen).toContainText('asked 2');

  await button(page, 'New session').click();
  await expect(page.getByRole('tab')).toHaveCount(0);
  await button(sidebar, 'Has an open terminal').click();
  await expect(screen).toContainText('asked 2');
  await page.reload();
  await expect(screen).toContainText('asked 2');
  await screen.click({ force: true });
  await enter('echo "kept $kept"');
  await expect(screen).toContainText('kept yes');
  await expect(screen).not.toContainText('not found');

  await enter('exit 3');
  await expect(screen).toContainText('exited with code 3');
  await expect(page.getByRole('tab')).toHaveText(['game', 'engine exited']);
  await expect(screen.locator('.xterm-cursor')).toHaveCount(0);
  await page.getByTitle('Close terminal').last().click();
  await expect(screen).toContainText('first 1');
});

test('the shell keeps its keys, Ctrl+` toggles, and the drawer resizes the pty', async ({ app, disk }) => {
  const { page, screen, message, enter } = partsOf(app);
  await Work.create(app, [disk.folder('game')]);
  await message.press('Control+`');
  await expect(screen).toContainText('$');
  await enter('echo "ready $((1))"; cat -v');
  await expect(screen).toContainText('ready 1');
  for (const key of 'nkpf') await page.keyboard.press(`Control+${key}`);
  await expect(screen).toContainText('^N^K^P^F');
  await page.keyboard.press('Control+c');

  await page.keyboard.press('Control+`');
  await expect(screen).toBeHidden();
  await expect(message).toBeFocused();
  const rows = screen.locator('> div');
  await page.keyboard.press('Control+`');
  const before = await rows.count();
  await page.getByRole('separator', { name: 'Resize' }).hover();
  await page.mouse.down();
  await page.mouse.move(600, 300);
  await page.mouse.up();
  await expect.poll(() => rows.count()).toBeGreaterThan(before + 5);
  const after = await rows.count();
  await page.getByRole('tab').click();
  await enter('echo "rows $(stty size)"');
  await expect(screen).toContainText(`rows ${after} `);
  await page.reload();
  await expect(rows).toHaveCount(after);

  await page.keyboard.press('Control+Shift+J');
  await expect.poll(() => rows.count()).toBeGreaterThan(after + 5);
  await expect(message).not.toBeInViewport();
  await enter(`printf '\\e[7m%s\\e[m\\n' "inverse $((1))"`);
  await expect(screen.getByText('inverse 1')).toHaveCSS('color', 'rgb(255, 255, 255)');
  await page.keyboard.press('Control+Shift+L');
  await expect(message).toBeInViewport();
  await expect(rows).toHaveCount(after);
});

test('what is typed while a long scrollback is replayed reaches the shell', async ({ app, disk }) => {
  const { page, screen, openTerminal, enter } = partsOf(app);
  await Work.create(app, [disk.folder('game')]);
  await openTerminal();
  await enter('seq 100000');
  await expect(screen).toContainText('100000');
  await page.addInitScript(() => {
    window.banyan.on('terminals.data', ({ replay }) => {
      // After the page has handed the replay to xterm, and before xterm has parsed it.
      if (replay)
        setTimeout(() => {
          document.querySelector('.xterm textarea').focus();
          document.execCommand('insertText', false, 'touch typed');
        });
    });
  });
  await page.reload();
  await expect(screen).toContainText('touch typed');
});

test('what is typed while a terminal opens reaches the shell, and so does a dropped file’s path', async ({
  app,
  disk,
}) => {
  const { page, message, screen, enter } = partsOf(app);
  await Work.create(app, [disk.folder('game')]);
  const opening = await app.holdAnswers('terminals.open');
  await message.press('Control+`');
  await enter('touch early');
  await page.keyboard.type('cat ');
  await expect.poll(opening.count).toBe(1);
  await opening.release();
  await expect.poll(() => disk.has('game/early')).toBe(true);
  await expect(message).toHaveValue('');

  await app.drop([disk.write("it's $(a) 文件.txt", 'its content')], page.getByRole('tabpanel'));
  await page.keyboard.press('Enter');
  await expect(screen).toContainText('its content');
});

test('closing a terminal asks only while a program runs in it', async ({ app, disk }) => {
  const { page, screen, question, openTerminal, enter } = partsOf(app);
  await Work.create(app, [disk.folder('game')]);
  await openTerminal();
  await openTerminal();
  await enter(`sh -c 'echo "at $((1))"; sleep 600'`);
  await expect(screen).toContainText('at 1');
  await page.keyboard.press('Control+Shift+W');
  await expect(question).toContainText('sleep 600');
  await button(question, 'Cancel').click();
  expect(await app.call('running.list')).toHaveLength(2);
  await page.keyboard.press('Control+Shift+W');
  await button(question, 'Close terminal').click();
  await expect(page.getByRole('tab')).toHaveCount(1);
  await page.keyboard.press('Control+Shift+W');
  await expect(page.getByRole('tab')).toHaveCount(0);
});

test('find, copy, paste and links', async ({ app, disk }) => {
  const { page, drawer, screen, openTerminal, enter, choose } = partsOf(app);
  await Work.create(app, [disk.folder('game')]);
  await openTerminal();
  await enter('printf "nee%s\\n" dle dle dle');
  await expect(screen).toContainText('needle');
  await page.keyboard.press('Control+Shift+F');
  await page.keyboard.type('needle');
  await expect(drawer.getByRole('status')).toHaveText('3 of 3');
  await page.keyboard.press('Enter');
  await expect(drawer.getByRole('status')).toHaveText('2 of 3');
  await page.keyboard.press('Escape');

  await page.keyboard.press('Control+Shift+C');
  await expect.poll(() => app.call('desktop.readClipboard')).toBe('needle');
  await page.keyboard.type('touch ');
  await page.keyboard.press('Control+Shift+V');
  await expect(screen).toContainText('touch needle');
  await page.getByRole('tabpanel').click({ button: 'right' });
  await choose('Paste');
  await expect(screen).toContainText('touch needleneedle');
  await page.keyboard.press('Enter');
  await expect.poll(() => disk.has('game/needleneedle')).toBe(true);

  await app.electron.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (url) => void globalThis.opened.push(url);
  });
  await enter(`clear; printf 'https://%s.invalid/\\n\\e]8;;https://osc.invalid/\\a%s\\e]8;;\\a\\n' plain label`);
  for (const text of ['https://plain.invalid/', 'label']) {
    const link = screen.getByText(text, { exact: true });
    await link.hover({ force: true });
    await expect(drawer.getByTitle(text === 'label' ? 'osc.invalid' : text)).toBeVisible();
    await link.click({ force: true, modifiers: ['Control'] });
  }
  await expect
    .poll(() => app.electron.evaluate(() => globalThis.opened))
    .toEqual(['https://plain.invalid/', 'https://osc.invalid/']);
});

test('an IME types into the shell, and wide characters take two cells', async ({ app, disk }) => {
  const { page, screen, openTerminal, enter } = partsOf(app);
  await Work.create(app, [disk.folder('game')]);
  await openTerminal();
  await page.keyboard.type('touch ');
  await (await compose(page, 'nihao'))('你好');
  await expect(screen).toContainText('touch 你好');
  // For punctuation there is no composition: the key is a comma's, and only its text differs.
  const devtools = await page.context().newCDPSession(page);
  for (const event of [{ type: 'keyDown', text: '，' }, { type: 'keyUp' }]) {
    await devtools.send('Input.dispatchKeyEvent', { ...event, key: ',', code: 'Comma', windowsVirtualKeyCode: 188 });
  }
  await enter(',');
  await expect.poll(() => disk.has('game/你好，,')).toBe(true);

  await enter(`printf '汉字\\U1F333\\e[6n'; IFS=';' read -rsd R _ column; echo " column $column"`);
  await expect(screen).toContainText('column 7');
});

test('the window stays usable under yes, and a hidden terminal is still read', async ({ app, disk }) => {
  const { page, screen, openTerminal, enter, run } = partsOf(app);
  await Work.create(app, [disk.folder('game')]);
  await openTerminal();
  await enter('until [ -e go ]; do sleep 0.05; done; seq 500000; touch finished');
  await openTerminal();
  await enter('yes');
  await expect(screen).toContainText('yyyy');
  await expect(await run('touch go; echo "answered $((1))"')).toContainText('answered 1');
  await expect.poll(() => disk.has('game/finished'), { timeout: 30_000 }).toBe(true);

  await page.getByRole('tab').last().click();
  await page.keyboard.press('Control+c');
  await enter('echo "calm $((2))"');
  await expect(screen).toContainText('calm 2');
  await page.getByRole('tab').first().click();
  await expect(screen).toContainText('500000');
});

test('a refused write is explained beside its terminal', async ({ app, disk }) => {
  const { drawer, editor, openTerminal, enter, save } = partsOf(app);
  await Work.create(app, [disk.folder('game')]);
  disk.folder('home/tools');
  await openTerminal();
  await enter('touch ~/.stray');
  await expect(drawer.getByRole('note')).toContainText('~/.stray is outside this workspace');
  await expect(button(drawer, 'Add to workspace')).toHaveCount(0);
  for (let line = 0; line < 3; line++) await enter('true');
  await expect(drawer.getByRole('note')).toBeHidden();
  await enter('touch ~/tools/x');
  await expect(drawer.getByRole('note')).toContainText('~/tools/x is outside this workspace');
  await button(drawer, 'Add to workspace').click();
  await expect(editor).toContainText('Adds tools. 1 terminal will be restarted.');
  await save();
  await expect(drawer.getByRole('textbox')).toBeFocused();
  await enter('touch ~/tools/x');
  await expect.poll(() => disk.has('home/tools/x')).toBe(true);
  await button(drawer, 'Dismiss').click();
  await expect(drawer.getByRole('note')).toBeHidden();
});
