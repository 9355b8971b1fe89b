import { execFile } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';
import { Codex } from './codex.ts';
import { interleaved, median, report, timed } from './measure.ts';

/** Before each contender, so that none pays for the last one's cleaning up or drawing. */
const PAUSE_MS = 60;

for (const [count, targets] of [
  [2, [3, 15]],
  [64, [7, 100]],
] as const) {
  test(`a command with ${count} members`, async ({ app, disk }) => {
    const members = Array.from({ length: count }, (_, index) => disk.repository(`member-${index}`));
    const work = await Work.create(app, members);
    using codex = await Codex.start(disk);
    const sandboxPolicy = { type: 'workspaceWrite', writableRoots: members };
    const bwrap = [
      ...'--ro-bind / / --dev /dev --unshare-pid --proc /proc --die-with-parent --tmpfs /tmp'.split(' '),
      ...members.flatMap((path) => ['--bind', path, path]),
    ];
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
          timed(() => promisify(execFile)('bwrap', [...bwrap, '--', 'bash', '-c', 'true'])),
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
