// The rows about everyday developer tools, the private temp and the caches.
import { expect } from '@playwright/test';
import { Work } from '../support/work.ts';
import type { Rows } from './row.ts';

export const tools: Rows = {
  async 'make builds across two repositories, and each gets a commit'({ open, disk, a, b }) {
    disk.write(`${b}/engine.c`, 'int answer(void) { return 42; }\n');
    disk.write(`${b}/Makefile`, 'libengine.a: engine.o\n\t$(AR) rcs $@ $^\n');
    disk.write(`${a}/game.c`, '#include <stdio.h>\nint answer(void);\nint main(void) { printf("%d\\n", answer()); }\n');
    disk.write(`${a}/Makefile`, 'game: game.c\n\t$(MAKE) -C ../b\n\t$(CC) -o $@ $< ../b/libengine.a\n');
    const commit = 'git add . && git commit -qm built';
    expect(await (await open()).run(`make -s && ./game && ${commit} && cd ../b && ${commit}`)).toMatchObject({
      exitCode: 0,
      output: '42\n',
    });
    expect(disk.sh('git ls-files', b)).toContain('libengine.a');
  },

  async 'npm installs a dependency from the other member, and its cache is in neither'({ open, disk, a, b }) {
    disk.write(`${b}/package.json`, '{ "name": "engine", "version": "1.0.0" }');
    disk.write(`${b}/index.js`, 'module.exports = 42;');
    disk.write(`${a}/package.json`, '{ "name": "game", "dependencies": { "engine": "file:../b" } }');
    const result = await (await open()).run(
      `npm install --offline --install-links --silent && node -p 'require("engine")' && ls "$(npm config get cache)"`,
    );
    expect(result).toMatchObject({ exitCode: 0, output: expect.stringMatching(/^42\n_cacache/) });
    expect(disk.sh('ls -A', a).trim().split('\n')).toEqual([
      '.git',
      'README.md',
      'node_modules',
      'package-lock.json',
      'package.json',
    ]);
  },

  async 'package managers are given caches that are writable and outside the members'({ open, parent }) {
    const names =
      'XDG_CACHE_HOME npm_config_cache pnpm_config_store_dir PIP_CACHE_DIR UV_CACHE_DIR CARGO_HOME GOPATH GOMODCACHE GOCACHE';
    const result = await (await open()).run(
      `set -eu; for name in ${names}; do mkdir -p "\${!name}"; touch "\${!name}/file"; echo "\${!name}"; done`,
    );
    expect(result.exitCode).toBe(0);
    expect(result.output).not.toContain(parent);
  },

  async 'the private temp persists, and is shared by terminals and commands but not with other workspaces'({
    open,
    a,
  }) {
    const work = await open();
    const first = await work.run('echo kept > $TMPDIR/note; echo $TMPDIR $TMP $TEMP $TMPPREFIX');
    const [temp, ...others] = first.output.trim().split(' ');
    expect(others).toEqual([temp, temp, `${temp}/zsh`]);
    await work.commit([a]);
    for (const actor of [work, await work.terminal()])
      expect((await actor.run(`cat ${temp}/note`)).output).toBe('kept\n');
    expect((await (await open()).run(`cat ${temp}/note`)).exitCode).toBe(1);
  },

  async 'the temp and caches have a size, and can be cleared even where a tool made them read-only'({ open, app }) {
    const work = await open();
    const { id } = work.workspace;
    const before = await app.call('workspaces.scratchSize', { id });
    await work.run(
      'head -c 3000 /dev/zero > $TMPDIR/a; mkdir -p $GOMODCACHE; head -c 4000 /dev/zero > $GOMODCACHE/b; chmod -R a-w $GOPATH',
    );
    expect(await app.call('workspaces.scratchSize', { id })).toBe(before + 7000);
    await app.call('workspaces.clearScratch', { id });
    expect(await app.call('workspaces.scratchSize', { id })).toBe(0);
    expect(await work.run('test ! -e $TMPDIR/a && touch $TMPDIR/b')).toMatchObject({ exitCode: 0 });
  },

  async 'here-documents in zsh, /dev/stderr, process substitution, ptys and shared memory work'({ open }) {
    const script = [
      "zsh -fc 'cat <<END\nhere\nEND'",
      'echo error > /dev/stderr',
      'cat <(echo substituted)',
      `python3 -c 'import multiprocessing, os; multiprocessing.Lock(); os.openpty(); print("python")'`,
      'yes | head -1',
    ].join(' && ');
    expect(await (await open()).run(script)).toMatchObject({
      exitCode: 0,
      output: 'here\nerror\nsubstituted\npython\ny\n',
    });
  },

  async 'started without the login shell’s environment, the app still finds the user’s programs'({ launchAnother }) {
    const { app, disk } = await launchAnother();
    await app.quit();
    disk.write('home/sdk/bin/only-on-login', '#!/bin/sh\necho found\n', 0o755);
    disk.write('home/.bash_profile', 'export PATH="$HOME/sdk/bin:$PATH" FROM_PROFILE=yes\n');
    const again = await launchAnother({ disk });
    const work = await Work.create(again.app, [disk.folder('a')]);
    expect((await work.run('only-on-login; echo $FROM_PROFILE')).output).toBe('found\nyes\n');
  },
};
