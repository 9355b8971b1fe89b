import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DONE, test } from '../changes/turn.ts';
import type { Disk } from '../support/disk.ts';
import { expect } from '../support/fixtures.ts';
import { call } from '../support/model.ts';
import { Work } from '../support/work.ts';
import { interleaved, report, timed } from './measure.ts';

const FOLDERS = 5000;
const FILES_IN_EACH = 20;
/** A quick model's first response. */
const THINKING_MS = 1000;

/** A repository with one commit. */
function plant(disk: Disk, name: string, folders: number) {
  const top = disk.folder(name);
  for (let index = 0; index < folders; index++) {
    const folder = join(top, `module-${index % 50}`, `part-${index}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < FILES_IN_EACH; file++)
      writeFileSync(join(folder, `file-${file}.ts`), `export const value = [${index}, ${file}];\n`.repeat(30));
  }
  disk.write(`${name}/.gitignore`, 'node_modules/\n*.log\n');
  disk.sh('git init -q; git config gc.auto 0; git -c core.looseCompression=0 add .; git commit -qm first; sync', top);
  return top;
}

test('snapshots of 100k files', async ({ start, disk, model }) => {
  const game = plant(disk, 'game', FOLDERS);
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
  report('Turn in 100k files, instant model', times.instant, 'git status', times.git, 0.5);
  report('First turn in 100k files', first, 'git status', times.git);
  report('Longest stall of main in the first turn', stall, 'a stall that shows', 100, 1);
});

for (const [size, folders, lines, edited] of [
  ['600 files', 10, 200, 3],
  ['100k files', FOLDERS, 50_000, 2000],
] as const) {
  test(`the pane in ${size}`, async ({ start, disk }) => {
    const members = [plant(disk, 'game', folders), plant(disk, 'engine', 10), plant(disk, 'tools', 10)];
    const [game] = members;
    const source = (every: number) =>
      Array.from({ length: lines }, (_, line) => `const value${line} = ${line % every ? line : 'edited'};\n`).join('');
    const long = disk.write('game/long.ts', source(Infinity));
    disk.sh('git add long.ts; git commit -qm long', game);
    const { app, work, turn, sessionId } = await start(members);
    const workspaceId = work.workspace.id;
    const inEach = (command: string) => () => timed(() => members.map((member) => disk.sh(command, member)));
    /** Timed in the window. `check` is given the value. */
    const bridge = (name: string, input: object, check: (value) => void) => async () => {
      const { result, time } = await app.page.evaluate(
        async ([[group, verb], input]) => {
          const start = performance.now();
          const result = await window.banyan[group][verb](input);
          return { result, time: performance.now() - start };
        },
        [name.split('.'), input],
      );
      check(result.value);
      return time;
    };
    async function compare(work: string, ours, peer: string, theirs, prepare = (_round: number): unknown => undefined) {
      const prepared = (contender) => async (round) => {
        await prepare(round);
        return contender();
      };
      const times = await interleaved(5, { ours: prepared(ours), theirs: prepared(theirs) }, 1);
      report(`${work}, ${size}`, times.ours, peer, times.theirs);
    }

    const edit = `git ls-files 'module-*' | sed -n 1,${edited}p | xargs sed -i '1i edited'`;
    await turn(edit);
    const list = bridge('changes.list', { workspaceId }, (files) => expect(files).toHaveLength(edited));
    await compare(
      `List ${edited} changes`,
      list,
      'git status and diff',
      inEach('git status -s; git diff --numstat HEAD'),
    );

    const restores = (report) => expect(report.restored).toHaveLength(edited);
    const redo = () => app.call('changes.redoTurn', { sessionId });
    const restore = () => timed(() => disk.sh('git restore .', game));
    await compare(
      `Undo ${edited} files`,
      bridge('changes.undoTurn', { sessionId }, restores),
      'git restore',
      restore,
      redo,
    );

    disk.write(long, source(50));
    const hasEdits = ({ diff }) => expect(diff.match(/^\+/gm)).toHaveLength(lines / 50 - 1);
    const diff = bridge('changes.diff', { workspaceId, root: game, path: long }, hasEdits);
    await compare(`Diff of ${lines} lines`, diff, 'git diff', () =>
      timed(() => disk.sh('git diff HEAD long.ts', game)),
    );

    const isText = ({ text }) => expect(text).toContain('value199');
    const preview = bridge('files.preview', { workspaceId, path: long }, isText);
    await compare(`Preview of ${lines} lines`, preview, 'head', () => timed(() => disk.sh('head -2000 long.ts', game)));

    const name = 'module-0/part-0/file-0.ts';
    const paths = members.map((member) => join(member, name));
    const commitsAll = (results) => expect(results.filter(({ commit }) => commit)).toHaveLength(3);
    const commit = bridge('changes.commit', { workspaceId, message: 'Edit', paths }, commitsAll);
    // As in the pane, the files are chosen from a list.
    const touch = () => inEach(`echo more >> ${name}`)().then(() => app.call('changes.list', { workspaceId }));
    await compare('Commit in 3 members', commit, 'git commit', inEach(`git commit -qm Edit ${name}`), touch);
  });
}
