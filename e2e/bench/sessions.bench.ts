import { expect, test } from '../support/fixtures.ts';
import { median, report } from './measure.ts';
import { seed } from './seed.ts';

const LIMIT_MS = 100;
const ROUNDS = 7;
/** Common and rare words, the shortest in each script, a prefix of many words, and some that no session contains. */
const QUERIES = [
  's',
  'shadow',
  'item',
  'item3',
  'item31337',
  'fix shad',
  '阴',
  '阴影',
  '修复阴影',
  'shadow 阴影',
  'vulkan',
  'the§',
];

/** Runs in the page. Measures from the next `event` until a frame has been drawn in which `selector` matches something new. */
function timeInPage([event, selector]) {
  window.measured = new Promise((resolve) => {
    const old = event === 'input' ? undefined : document.querySelector(selector);
    function start({ timeStamp }) {
      const check = () => {
        const found = document.querySelector(selector);
        if (!found || found === old) requestAnimationFrame(check);
        else setTimeout(() => resolve(performance.now() - timeStamp));
      };
      requestAnimationFrame(check);
    }
    window.addEventListener(event, start, { capture: true, once: true });
  });
}

for (const scale of [1, 10]) {
  const size = { workspaces: 200 * scale, sessions: 10_000 * scale };
  const label = size.sessions.toLocaleString('en');

  test(`switching, editing and searching among ${label} sessions`, async ({ launch, disk }) => {
    await seed(launch, disk, size);
    const { page } = await launch();
    const { keyboard } = page;
    await expect(page.locator('[role=log] article').first()).toBeVisible({ timeout: 120_000 });

    async function time(event, selector, act) {
      // Waits for idle, so that work left over from the previous step is not timed.
      await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestIdleCallback(resolve))));
      await page.evaluate(timeInPage, [event, selector]);
      await act();
      return page.evaluate(() => window.measured);
    }
    async function timeShortcut(key, selector) {
      await keyboard.down('Control');
      const elapsed = await time('keydown', selector, () => keyboard.press(key));
      await keyboard.up('Control');
      return elapsed;
    }
    async function dismiss() {
      await keyboard.press('Escape');
      await page.waitForFunction(() => !document.querySelector('.modal'));
    }

    const [switching, editing, opening] = [[], [], []];
    const searching = QUERIES.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      switching.push(await timeShortcut('Tab', '[role=log] article'));
      editing.push(await timeShortcut('e', '.editor'));
      await dismiss();
      opening.push(await timeShortcut('k', '.palette'));
      for (const [index, query] of QUERIES.entries()) {
        await keyboard.press('Control+a');
        searching[index].push(await time('input', '.palette[aria-busy=false]', () => keyboard.insertText(query)));
      }
      await dismiss();
    }

    const byQuery = searching.map(median);
    const slowest = Math.max(...byQuery);
    for (const [work, elapsed] of [
      ['Switch session', median(switching)],
      ['Open the editor', median(editing)],
      ['Open search', median(opening)],
      ['Search sessions', median(byQuery)],
      [`Slowest search, ${QUERIES[byQuery.indexOf(slowest)]}`, slowest],
    ]) {
      report(`${work}, ${label} sessions`, elapsed, 'the limit', LIMIT_MS, 1);
    }
  });
}
