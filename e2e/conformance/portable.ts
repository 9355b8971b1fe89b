// The rows that run on every system. Their commands mean the same to bash and to PowerShell.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { outsideServer } from '../support/outside-server.ts';
import type { Rows } from './row.ts';

const writeIn = (name: string, ...folders: string[]) =>
  folders.map((folder) => `echo x > '${join(folder, name)}'`).join('; ');

export const portable: Rows = {
  async 'a command and a terminal write to both members, and nowhere else'({ open, disk, a, b, sibling, parent }) {
    const work = await open();
    await work.run(writeIn('agent', sibling, parent, a, b));
    await (await work.terminal()).type(`${writeIn('person', sibling, parent, a, b)}\r`);
    for (const name of ['agent', 'person']) {
      await expect
        .poll(() => [a, b, sibling, parent].map((folder) => disk.has(join(folder, name))))
        .toEqual([true, true, false, false]);
    }
  },

  async 'a command gives its output, in UTF-8, and its exit code'({ open }) {
    const result = await (await open()).run("echo '引擎'; exit 3");
    expect([result.output.trim(), result.exitCode]).toEqual(['引擎', 3]);
  },

  async 'a removed or read-only member refuses writes, and a detached child does not outlive the commit'({
    open,
    disk,
    a,
    b,
  }) {
    const beat = join(b, 'beat');
    disk.write(
      join(a, 'beat.cjs'),
      `setInterval(() => require('fs').appendFileSync(${JSON.stringify(beat)}, 'x'), 20);`,
    );
    disk.write(
      join(a, 'detach.cjs'),
      "require('child_process').spawn(process.execPath, ['beat.cjs'], { detached: true, stdio: 'ignore' }).unref();",
    );
    const work = await open();
    await work.run('node detach.cjs');
    await expect.poll(() => disk.has(beat)).toBe(true);
    for (const members of [[a], [a, { path: b, access: 'read' }]]) {
      await work.commit(members);
      const beats = disk.read(beat);
      await work.run(`${writeIn('after', b, a)}; sleep 1`);
      expect([disk.read(beat), disk.has(join(a, 'after')), disk.has(join(b, 'after'))]).toEqual([beats, true, false]);
    }
  },

  async 'a member added through a junction or link keeps its spelling, and a link inside it grants nothing'({
    open,
    disk,
    a,
    parent,
    sibling,
  }) {
    const link = join(parent, 'Link');
    symlinkSync(a, link, 'junction');
    symlinkSync(sibling, join(a, 'out'), 'junction');
    const work = await open([link]);
    expect(work.workspace.members).toMatchObject([{ path: a, spelling: link }]);
    await work.run(writeIn('made', join(a, 'out'), link));
    expect([disk.has(join(a, 'made')), disk.has(join(sibling, 'made'))]).toEqual([true, false]);
  },

  async 'Git commits in a second member'({ open, disk, b }) {
    expect(await (await open()).run(`git -C '${b}' commit -q --allow-empty -m second`)).toMatchObject({ exitCode: 0 });
    expect(disk.sh('git log -1 --format=%s', b)).toBe('second\n');
  },

  async 'Banyan’s data and this machine’s servers are out of the agent’s reach, unless the backend has that gap'({
    open,
    disk,
    a,
    hasGap,
  }) {
    using server = await outsideServer({ host: '127.0.0.1', port: 0 });
    disk.write(join(a, 'reach.cjs'), server.script);
    await (await open()).run(`cp '${join(disk.data, 'banyan.db')}' copy; node reach.cjs`);
    expect(disk.has(join(a, 'copy'))).toBe(hasGap('reads'));
    expect(server.visits() > 0).toBe(['tcp', 'network', 'host-loopback'].some(hasGap));
  },
};
