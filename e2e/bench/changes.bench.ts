import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DONE, test } from '../changes/turn.ts';
import { expect } from '../support/fixtures.ts';
import { call } from '../support/model.ts';
import { Work } from '../support/work.ts';
import { interleaved, report, timed } from './measure.ts';

const FOLDERS = 5000;
const FILES_IN_EACH = 20;
/** A quick model's first response. */
const THINKING_MS = 1000;

test('snapshots of 100k files', async ({ start, disk, model }) => {
  const game = disk.folder('game');
  for (let index = 0; index < FOLDERS; index++) {
    const folder = join(game, `module-${index % 50}`, `part-${index}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < FILES_IN_EACH; file++)
      writeFileSync(join(folder, `file-${file}.ts`), `export const value = [${index}, ${file}];\n`.repeat(30));
  }
  disk.write('game/.gitignore', 'node_modules/\n*.log\n');
  disk.sh('git init -q; git -c core.looseCompression=0 add .; git -c gc.auto=0 commit -qm first; sync', game);
  const { app, work, undo } = await start([game]);

  /** All that a turn takes besides the model's thinking: its snapshots, and also its command and its two requests. */
  async function turn(round: number, thinkingMs: number) {
    const edit = call('shell', { command: `echo ${round} | tee -a module-0/part-0/file-{0,1,2}.ts` });
    model.play(() => setTimeout(thinkingMs, edit), DONE);
    return (await timed(async () => expect(await work.send('Go')).toMatchObject({ ok: true }))) - thinkingMs;
  }

  // Loads the model's client, which is no part of a snapshot.
  const empty = await Work.create(app, [disk.folder('empty')]);
  model.play(DONE);
  await empty.send('Hello');
  await app.electron.evaluate(() => {
    globalThis.delays = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 1 });
    globalThis.delays.enable();
  });
  const first = await turn(0, 0);
  const stall = await app.electron.evaluate(() => globalThis.delays.max / 1e6);

  const times = await interleaved(9, {
    git: () => timed(() => disk.sh('git status --porcelain', game)),
    thinking: (round) => turn(round, THINKING_MS),
    instant: (round) => turn(round, 0),
  });
  expect((await undo()).restored).toHaveLength(3);
  report('Turn in 100k files, model thinks 1 s', times.thinking, 'git status', times.git, 0.5);
  report('Turn in 100k files, instant model', times.instant, 'git status', times.git);
  report('First turn in 100k files', first, 'git status', times.git);
  report('Longest stall of main in the first turn', stall, 'a stall that shows', 100, 1);
});
