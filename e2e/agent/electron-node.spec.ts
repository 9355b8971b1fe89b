// Tool calls in the built app, where the tool host runs on Electron's own Node.
import { expect, test } from '../support/fixtures.ts';
import { quoted, Work } from '../support/work.ts';
import { resultsOf } from './steps.ts';

test.use({ user: 'ordinary' });

for (const backend of ['bubblewrap', 'landlock']) {
  test(`${backend}: file tools and the shell give the same verdict on every path`, async ({ launch, disk, model }) => {
    const app = await launch({ env: model.env, forbidNamespaces: backend === 'landlock' });
    await app.call('sandbox.acceptGaps');
    const members = [disk.repository('a'), disk.folder('b'), { path: disk.folder('docs'), access: 'read' }];
    for (const name of [
      'a/file',
      'a/fixed/file',
      'b/引擎 file',
      'docs/file',
      'sibling/file',
      'sibling/deep/file',
      'home/.ssh/key',
    ])
      disk.write(name, 'old\n');
    disk.write('a/locked', 'old\n', 0o444);
    disk.sh(
      'chmod 555 fixed; ln -s ../sibling/file out; ln -s ../sibling/deep deep; ln -s ../sibling/none dangling; ln -s ../b/new inward; ln -s ~/.ssh/key key',
      'a',
    );
    const work = await Work.create(app, members);

    // A path, then whether it can be read, and whether it can be written.
    const table = [
      ['file', true, true],
      [disk.path('b/引擎 file'), true, true],
      ['../b/fresh', false, true],
      ['inward', false, true],
      ['fixed/file', true, true],
      ['fixed/fresh', false, false],
      ['locked', true, false],
      ['../docs/file', true, false],
      ['../sibling/file', true, false],
      ['../fresh', false, false],
      ['out', true, false],
      ['deep/../file', true, false],
      ['dangling', false, false],
      ['.git/config', true, backend === 'landlock'],
      ['key', false, false],
      [`${disk.data}/banyan.db`, false, false],
    ];
    const verdicts = [];
    for (const [path] of table) {
      const results = [
        ...(await resultsOf(work, model, ['read_file', { path }], ['shell', { command: `cat ${quoted(path)}` }])),
        ...(await resultsOf(
          work,
          model,
          ['write_file', { path, content: '# new\n' }],
          ['shell', { command: `echo '# shell' > ${quoted(path)}` }],
        )),
      ];
      verdicts.push([path, ...results.map((text) => /^(1\t|Created|Replaced)|\[Exit code 0\]$/.test(text))]);
    }
    expect(verdicts).toEqual(table.map(([path, read, write]) => [path, read, read, write, write]));
    expect(disk.sh('cat sibling/file docs/file a/locked home/.ssh/key b/new; ls sibling')).toBe(
      'old\nold\nold\nold\n# shell\ndeep\nfile\n',
    );
  });
}

test('an .asar file is a file like any other', async ({ launch, disk, model }) => {
  disk.write('a/notes.asar', 'text\n');
  const work = await Work.create(await launch({ env: model.env }), [disk.path('a')]);
  expect(await resultsOf(work, model, ['read_file', { path: 'notes.asar' }])).toEqual(['1\ttext']);
});
