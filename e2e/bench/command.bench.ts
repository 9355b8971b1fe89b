import { execFile } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';
import { partsOf } from '../window/parts.ts';
import { BASH, bwrapArguments } from './baseline.ts';
import { Codex } from './codex.ts';
import { interleaved, median, report, timed } from './measure.ts';

/** The pause before each contender, so that its time does not include the previous contender's clean-up or drawing. */
const PAUSE_MS = 60;

/** The delay between keys, for eight keys a second. */
const KEY_MS = 125;

/** Types a command into a new session, and gives the time from Enter until its output is in the transcript. */
async function firstCommand(app) {
  const { page, message, transcript } = partsOf(app);
  await page.getByRole('button', { name: 'New session' }).click();
  await expect(transcript.getByRole('article')).toHaveCount(0);
  await message.pressSequentially('!echo $[6*7]', { delay: KEY_MS });
  await page.evaluate(() => {
    window.elapsed = new Promise((resolve) => {
      addEventListener(
        'keydown',
        ({ timeStamp }) => {
          const isDrawn = () =>
            [...document.querySelectorAll('[role=log] pre')].some(({ textContent }) => textContent.startsWith('42'));
          new MutationObserver(() => isDrawn() && resolve(performance.now() - timeStamp)).observe(document.body, {
            childList: true,
            subtree: true,
            characterData: true,
          });
        },
        { once: true, capture: true },
      );
    });
  });
  await page.keyboard.press('Enter');
  return page.evaluate(() => window.elapsed);
}

for (const [count, targets] of [
  [2, [3, 15]],
  [64, [7, 100]],
] as const) {
  test(`a command with ${count} members`, async ({ app, disk }) => {
    const members = Array.from({ length: count }, (_, index) => disk.repository(`member-${index}`));
    const work = await Work.create(app, members);
    using codex = await Codex.start(disk);
    const sandboxPolicy = { type: 'workspaceWrite', writableRoots: members };
    const fromWindow = (times: number) =>
      app.page.evaluate(
        async ([id, times]) => {
          const samples = [];
          while (samples.length < times) {
            const start = performance.now();
            const result = await window.banyan.sessions.run({ id, command: 'true' });
            samples.push(performance.now() - start);
            if (result.value?.exitCode !== 0) throw new Error(JSON.stringify(result));
          }
          return samples;
        },
        [work.session.id, times],
      );

    const times = await interleaved(40, {
      banyan: () => setTimeout(PAUSE_MS).then(async () => (await fromWindow(1))[0]),
      bwrap: () =>
        setTimeout(PAUSE_MS).then(() =>
          timed(() => promisify(execFile)('bwrap', [...bwrapArguments(members), ...BASH, 'true'])),
        ),
      codex: () =>
        setTimeout(PAUSE_MS).then(() =>
          timed(async () =>
            expect(
              await codex.call('command/exec', { command: ['bash', '-c', 'true'], cwd: members[0], sandboxPolicy }),
            ).toMatchObject({ exitCode: 0 }),
          ),
        ),
    });
    const firstCommands = [];
    for (let round = 0; round < 5; round++) firstCommands.push(await firstCommand(app));
    report(`First command of a session, drawn, ${count} members`, median(firstCommands), 'Codex, warm', times.codex, 1);
    report(`Command, ${count} members`, times.banyan, 'bwrap per command', times.bwrap, targets[0]);
    report(`Command, ${count} members`, times.banyan, 'Codex', times.codex, targets[1]);
    report(
      `Commands with no pause between, ${count} members`,
      median(await fromWindow(100)),
      'bwrap per command',
      times.bwrap,
    );
  });
}
