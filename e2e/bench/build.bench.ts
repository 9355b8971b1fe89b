import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';
import { BASH } from './baseline.ts';
import { interleaved, report, timed } from './measure.ts';

const NATIVE = join(import.meta.dirname, '../../native');

for (const copies of [2, 20]) {
  test(`a build of ${copies * 4} C files`, async ({ app, disk }) => {
    const [game, engine] = ['game', 'engine'].map((name) => disk.repository(name));
    disk.sh(`for n in $(seq ${copies}); do cp -r ${NATIVE} ${engine}/copy$n; done`);
    const rules =
      'CFLAGS = -O2 -D_GNU_SOURCE\nall.a: $(patsubst %.c,%.o,$(wildcard ../engine/*/posix/*.c ../engine/*/linux/confine.c ../engine/*/linux/tree.c))\n\t$(AR) rcs $@ $^\n';
    disk.write('game/Makefile', rules);
    const work = await Work.create(app, [game, engine]);
    const command = 'make -s -B -j2';
    const times = await interleaved(
      copies > 2 ? 5 : 15,
      {
        banyan: () => timed(async () => expect(await work.run(command)).toMatchObject({ exitCode: 0 })),
        unconfined: () => timed(() => promisify(execFile)(BASH[0], [...BASH.slice(1), command], { cwd: game })),
      },
      1,
    );
    report(`A build of ${copies * 4} C files in two members`, times.banyan, 'unconfined', times.unconfined, 1 / 1.05);
  });
}
