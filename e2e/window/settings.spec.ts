import { expect, test } from '../support/fixtures.ts';
import { KEY } from '../support/model.ts';
import { Work } from '../support/work.ts';
import { button, partsOf } from './parts.ts';

const settingsOf = ({ page }) => page.getByRole('dialog', { name: 'Settings' });

test('a kept message is sent once DeepSeek is connected, and the key leaves the page', async ({ app, disk, model }) => {
  const { page, message, transcript, say } = partsOf(app);
  const settings = settingsOf(app);
  await Work.create(app, [disk.folder('game')]);
  await say('你好');
  await button(page, 'Open Settings').click();
  await expect(settings).toContainText('keys last only until Banyan quits');
  await button(settings, 'Connect DeepSeek').click();
  await expect(settings.getByLabel('API key')).toBeFocused();
  await settings.getByLabel('Address').fill(model.url);
  await settings.getByLabel('API key').fill('sk-wrong');
  await button(settings, 'Save').click();
  await expect(settings.getByRole('alert')).toContainText('key');
  await settings.getByLabel('API key').fill(KEY);
  await page.keyboard.press('Enter');
  await expect(settings.getByRole('listitem')).toContainText('scripted, scripted-large');

  await button(settings, 'Edit DeepSeek').click();
  await expect(settings.getByLabel('API key')).toHaveValue('');
  expect(await page.evaluate(() => document.body.outerHTML + JSON.stringify(localStorage))).not.toContain(KEY);
  await button(settings, 'Test connection').click();
  await expect(settings).toContainText('It lists 2 models.');
  await settings.getByLabel('Context window').fill('64k');
  await button(settings, 'Save').click();
  await expect(settings.getByRole('alert')).toContainText('whole number');
  await settings.getByLabel('Context window').fill('64,000');
  await button(settings, 'Save').click();
  await button(settings, 'Close').click();
  expect((await app.call('models.settings')).providers).toMatchObject([{ contextWindow: 64_000, hasKey: true }]);

  await expect(message).toBeFocused();
  model.play({ text: '你好！' });
  await page.keyboard.press('Enter');
  await expect(transcript.getByRole('article', { name: 'Reply' })).toHaveText('你好！');
});

test('a model can be typed where none is listed, picked among hundreds, and removed', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  const { page, message, transcript, question, say } = partsOf(app);
  const settings = settingsOf(app);
  await Work.create(app, [disk.folder('game')]);
  await message.press('ControlOrMeta+,');
  await expect(settings.getByRole('listitem')).toContainText('From the environment');
  await expect(settings.getByRole('listitem').getByRole('button')).toHaveCount(0);

  model.models = [];
  await button(settings, 'Connect OpenAI-compatible').click();
  await settings.getByLabel('Name').fill('Router');
  await settings.getByLabel('Address').fill(model.url);
  await settings.getByLabel('API key').fill(KEY);
  await page.keyboard.press('Escape');
  await button(question, 'Cancel').click();
  await button(settings, 'Save').click();
  await expect(settings).toContainText('lists no models');
  await settings.getByLabel('Models').fill(Array.from({ length: 500 }, (_, index) => `qwen-${index}`).join('\n'));
  await button(settings, 'Save').click();
  await button(settings, 'Close').click();

  await button(page, 'Model: scripted').click();
  await page.getByRole('combobox').fill('router 49');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(button(page, 'Model: qwen-149')).toBeVisible();
  await expect(message).toBeFocused();
  model.play({ text: 'Picked.' });
  await say('Which?');
  await expect(transcript).toContainText('Picked.');
  expect(model.requests[0].model).toBe('qwen-149');

  await button(page, 'Settings').click();
  await button(settings, 'Remove Router').click();
  await button(question, 'Remove').click();
  await button(settings, 'Close').click();
  await expect(button(page, 'Model: scripted')).toBeVisible();
});
