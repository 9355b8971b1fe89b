import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { serializeEvent } from '../../app/events/upgrades.ts';
import type { App } from '../support/app.ts';
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';
import { partsOf } from '../window/parts.ts';
import { interleaved, report } from './measure.ts';

const FRAME_BUDGET_MS = 50;

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

const code = (count: number) =>
  `\`\`\`cpp\n${lines(count, (index) => `void pass${index}(Frame& frame) { frame.draw("shadow", ${index}); } // 阴影`)}\n\`\`\``;

const section = (number: number) =>
  [
    `## 第 ${number} 步`,
    '**原因：**阴影贴图在 `ShadowPass::draw` 中每帧重建。The bias is now *scaled by slope*, which removes the flicker.',
    lines(4, (index) => `- Changed \`render/pass${index}.cpp\`, and its test`),
    code(12),
    '| pass | before | after |\n|---|---|---|\n| shadow | 4.1 ms | 1.2 ms |\n| light | 2.0 ms | 1.9 ms |',
  ].join('\n\n');

/** The ten logged events of a typical turn. */
function turn(number: number, folder: string) {
  const path = join(folder, `render/pass${number}.cpp`);
  const usage = { inputTokens: 9000, cachedTokens: 8000, outputTokens: 400, contextWindow: 128_000 };
  const reply = (type, text) => ({ type: 'assistant', model: 'scripted', content: [{ type, text }], usage });
  const tool = (name, input, summary, result) => [
    { type: 'tool-call', callId: `${name}${number}`, providerCallId: `${name}${number}`, name, input, ...summary },
    { type: 'tool-result', callId: `${name}${number}`, outcome: 'done', ...result },
  ];
  const diff = `@@ -1,9 +1,40 @@\n${lines(9, (index) => `-old(${index});`)}\n${lines(40, (index) => `+draw(${index});`)}`;
  const change = { type: 'diff', diff, added: 40, removed: 9 };
  const text = (text: string) => ({ type: 'text', text });
  const command = 'make -j8 && ./test';
  const output = lines(80, (index) => `[${index}/80] Building pass${index}.o`);
  return [
    { type: 'user', content: [text(`Fix the flicker in pass ${number}`)], attachments: [] },
    { type: 'turn', callId: `turn${number}` },
    reply('reasoning', 'The bias is constant, so steep surfaces shadow themselves. '.repeat(8)),
    ...tool(
      'edit_file',
      { path, old_text: 'old', new_text: 'draw' },
      { kind: 'edit', title: path, paths: [path] },
      { content: [text('Edited.'), change] },
    ),
    ...tool(
      'shell',
      { command },
      { kind: 'execute', title: command, paths: [] },
      { content: [text(output)], exitCode: 0, durationMs: 2100 },
    ),
    reply('text', section(number)),
    // A log this long has been compacted, or no model could read it.
    number % 10 === 5
      ? { type: 'compaction', summary: section(number), request: 'Fix the flicker' }
      : reply('text', 'All tests pass.'),
    { type: 'turn-end', callId: `turn${number}`, outcome: 'done' },
  ];
}

function seed(data: string, { id, cwd }, count: number) {
  using database = new DatabaseSync(join(data, 'banyan.db'));
  const insert = database.prepare('INSERT INTO events (session_id, seq, at, event) VALUES (?, ?, ?, ?)');
  const events = Array.from({ length: count / 10 }, (_, number) => turn(number, cwd)).flat();
  database.exec('BEGIN');
  for (const [index, event] of events.entries()) insert.run(id, index + 1, Date.now(), serializeEvent(event));
  database.exec('COMMIT');
}

/** The time from a click on the session until the frame after the one that shows `selector`. */
function open({ page }: App, title: string, selector: string) {
  return page.evaluate(
    async ([title, selector]) => {
      const frame = () => new Promise(requestAnimationFrame);
      const start = performance.now();
      document.querySelector(`.session-row [title="${title}"]`).click();
      do await frame();
      while (!document.querySelector(selector));
      await frame();
      return performance.now() - start;
    },
    [title, selector],
  );
}

test('a session of 10,000 events', async ({ launch, disk, model }) => {
  const first = await launch();
  const { workspace, session: empty } = await Work.create(first, [disk.folder('engine')]);
  const short = await first.call('sessions.create', { workspaceId: workspace.id });
  const long = await first.call('sessions.create', { workspaceId: workspace.id });
  for (const [title, { id }] of Object.entries({ empty, short, long }))
    await first.call('sessions.update', { id, title });
  await first.quit();
  seed(disk.data, short, 100);
  seed(disk.data, long, 10_000);

  const app = await launch({ env: model.env });
  const { page, transcript, say } = partsOf(app);
  await expect(transcript).toBeVisible();
  const fromEmpty = (title: string) => async () => {
    await open(app, 'empty', '.welcome');
    return open(app, title, '.hljs-string');
  };
  const times = await interleaved(15, { short: fromEmpty('short'), long: fromEmpty('long') });
  report('Open a session of 10,000 events', times.long, 'one of 100', times.short, 0.5);

  const reply = [lines(40, (index) => `${section(index)}\n`), code(400), 'That is all.'].join('\n\n');
  const start = Promise.withResolvers();
  const asked = Promise.withResolvers();
  model.play(async () => {
    asked.resolve();
    await start.promise;
    return { text: reply.match(/[\s\S]{1,24}/g), pauseMs: 5 };
  });
  // The seeded history has no model, and Banyan sends a history only to a provider that was chosen for it.
  await app.call('models.choose', { sessionId: long.id, ...(await app.call('models.settings')).preferred });
  await say('Explain it all');
  await asked.promise;
  // Frames are timed inside the page, because a locator's polling would itself stall the page.
  const watching = page.evaluate(async () => {
    const gaps = [];
    let last = await new Promise(requestAnimationFrame);
    for (let framesLeft = 10; framesLeft > 0; framesLeft -= Number(!document.querySelector('.composer-stop'))) {
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps.sort((a, b) => a - b);
  });
  start.resolve();
  const gaps = await watching;
  await expect(transcript.getByText('That is all.')).toBeInViewport();
  const work = `Stream ${Math.round(reply.length / 1000)}k characters`;
  report(`${work}, 99th percentile frame`, gaps[Math.floor(gaps.length * 0.99)], 'budget', FRAME_BUDGET_MS, 1);
  report(`${work}, longest of ${gaps.length}`, gaps.at(-1), 'budget', FRAME_BUDGET_MS, 1);
});
