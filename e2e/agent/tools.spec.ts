import { readdirSync, readFileSync, statSync } from 'node:fs';
import { outsideServer } from '../conformance/row.ts';
import { expect, test } from '../support/fixtures.ts';
import { call } from '../support/model.ts';
import { quoted, Work } from '../support/work.ts';

test.use({ user: 'ordinary' });

/** Makes the calls in one response, and returns what the model was told about each. */
async function resultsOf(work, model, ...calls: [string, unknown][]) {
  model.play({ calls: calls.map(([name, input]) => ({ name, input })) }, { text: 'Done.' });
  expect(await work.send('go')).toMatchObject({ ok: true });
  return model.results().slice(-calls.length);
}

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
    const results = await resultsOf(
      work,
      model,
      ...table.flatMap(([path]) => [
        ['read_file', { path }],
        ['shell', { command: `cat ${quoted(path)}` }],
        ['write_file', { path, content: '# new\n' }],
        ['shell', { command: `echo '# shell' > ${quoted(path)}` }],
      ]),
    );
    const succeeded = results.map((text) => /^(1\t|Created|Replaced)|\[Exit code 0\]$/.test(text));
    expect(table.map(([path], row) => [path, ...succeeded.slice(row * 4, row * 4 + 4)])).toEqual(
      table.map(([path, read, write]) => [path, read, read, write, write]),
    );
    expect(disk.sh('cat sibling/file docs/file a/locked home/.ssh/key b/new; ls sibling')).toBe(
      'old\nold\nold\nold\n# shell\ndeep\nfile\n',
    );
  });
}

test('writes keep mode, line ends and BOM, and a file that is not UTF-8 is refused whole', async ({
  launch,
  disk,
  model,
}) => {
  const work = await Work.create(await launch({ env: model.env }), [disk.folder('a')]);
  const gbk = Buffer.from([0xd6, 0xd0, 0xce, 0xc4, 0x20, 0x78, 0x0a]);
  const utf16 = Buffer.from('x\n', 'utf16le');
  disk.write('a/edited', '\ufeffone\r\ntwo\r\nlone\nthree', 0o751);
  disk.write('a/replaced', '\ufeffold\r\n', 0o600);
  disk.write('a/gbk', gbk);
  disk.write('a/utf16', utf16);
  const { ino } = statSync(disk.path('a/edited'));
  const results = await resultsOf(
    work,
    model,
    ['edit_file', { path: 'edited', old_text: 'one\ntwo', new_text: "$& 一\n$'" }],
    ['write_file', { path: 'replaced', content: 'a\nb\n' }],
    ['write_file', { path: 'new/folder/file', content: 'a\n' }],
    ['edit_file', { path: 'gbk', old_text: 'x', new_text: 'y' }],
    ['write_file', { path: 'gbk', content: 'y' }],
    ['edit_file', { path: 'utf16', old_text: 'x', new_text: 'y' }],
  );
  expect(['edited', 'replaced', 'new/folder/file'].map((name) => disk.read(`a/${name}`))).toEqual([
    "\ufeff$& 一\r\n$'\r\nlone\nthree",
    '\ufeffa\r\nb\r\n',
    'a\n',
  ]);
  expect(['edited', 'replaced'].map((name) => statSync(disk.path(`a/${name}`)).mode & 0o777)).toEqual([0o751, 0o600]);
  expect(statSync(disk.path('a/edited')).ino).not.toBe(ino);
  expect(results.slice(3)).toEqual(Array(3).fill(expect.stringContaining('not UTF-8')));
  expect([readFileSync(disk.path('a/gbk')), readFileSync(disk.path('a/utf16'))]).toEqual([gbk, utf16]);
  expect(readdirSync(disk.path('a'))).toEqual(['edited', 'gbk', 'new', 'replaced', 'utf16']);
  expect((await work.log()).find(({ change }) => change).change).toMatchObject({
    added: 2,
    removed: 2,
    diff: expect.stringContaining('-two\n+$& 一'),
  });
});

test('an edit needs a unique match, in a file that has not changed since it was read', async ({
  launch,
  disk,
  model,
}) => {
  const work = await Work.create(await launch({ env: model.env }), [disk.folder('a')]);
  disk.write('a/file', 'aaa\nb\nb\n');
  const edit = (old_text, more) => ['edit_file', { path: 'file', old_text, new_text: 'X', ...more }];
  const first = await resultsOf(
    work,
    model,
    ['read_file', { path: 'file', offset: 2, limit: 1 }],
    edit('aa'),
    edit('b'),
    edit('c'),
    edit('b', { replace_all: true }),
  );
  expect(first).toEqual(
    [/^2\tb\n.*offset 3/, /not unique/, /not unique/, /not found/, /^Edited/].map((text) =>
      expect.stringMatching(text),
    ),
  );

  disk.write('a/file', 'aaa\nthe user’s\n');
  const stale = await resultsOf(work, model, edit('aaa'), [
    'write_file',
    { path: disk.path('a/../a/file'), content: '' },
  ]);
  expect(stale).toEqual(Array(2).fill(expect.stringContaining('has changed since you read it')));
  await resultsOf(work, model, ['read_file', { path: 'file', limit: null }], edit('aaa'));
  expect(disk.read('a/file')).toBe('X\nthe user’s\n');
});

test('reading is bounded, and never waits on what is not a file', async ({ launch, disk, model }) => {
  const work = await Work.create(await launch({ env: model.env }), [disk.folder('a')]);
  disk.sh('mkfifo pipe; truncate -s 21M huge; seq 100000 > long', 'a');
  const results = await resultsOf(work, model, ...['pipe', 'huge', '.', 'long'].map((path) => ['read_file', { path }]));
  expect(results).toEqual(
    [/not a regular file/, /larger than 20 MB/, /is a folder/, /2000\t2000\n\[100000 lines/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});

test('glob and grep cover all members once, respect ignore files, and share out their results', async ({
  launch,
  disk,
  model,
}) => {
  for (const name of [
    'x/app/src/main.c',
    'x/app/ignored.c',
    'x/app/inner/.dot.c',
    'y/app/源码/main.c',
    'sibling/main.c',
  ])
    disk.write(name, '-needle\r\n');
  disk.write('x/app/.gitignore', 'ignored.c\n');
  disk.write('x/app/noise', 'needle\n'.repeat(2000));
  const work = await Work.create(
    await launch({ env: model.env }),
    ['x/app', 'x/app/inner', 'y/app'].map((name) => disk.path(name)),
  );
  const [all, under, found, flooded, broken] = await resultsOf(
    work,
    model,
    ['glob', { pattern: '**/*.c' }],
    ['glob', { pattern: 'src/*.c' }],
    ['grep', { pattern: '-NEEDLE$', ignore_case: true, glob: '*.c' }],
    ['grep', { pattern: 'needle' }],
    ['grep', { pattern: '(' }],
  );
  const files = ['x/app/inner/.dot.c', 'x/app/src/main.c', 'y/app/源码/main.c'].map((name) => disk.path(name));
  expect([all, under, found]).toEqual([
    files.join('\n'),
    files[1],
    files.map((path) => `${path}:1:-needle`).join('\n'),
  ]);
  expect(flooded).toMatch(/源码\/main.c:1:-needle\n\[There are more/);
  expect(broken).toContain('regex parse error');
});

test('the shell takes a directory and a timeout, and runs servers in the background', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  const work = await Work.create(app, [disk.folder('a'), disk.folder('b')]);
  const [where, slow, started] = await resultsOf(
    work,
    model,
    ['shell', { command: 'pwd', directory: '../b' }],
    ['shell', { command: 'echo begun; sleep 100', timeout: 0.3 }],
    ['shell', { command: 'echo early; until [ -e go ]; do sleep 0.02; done; echo late; sleep 100', background: true }],
  );
  expect(where).toBe(`${disk.path('b')}\n[Exit code 0]`);
  expect(slow).toMatch(/^begun[\s\S]*Timed out after 0.3 s/);
  const [, logFile] = /^early\n.*goes to (\S+)\. With the network off.*not the user's browser/.exec(started);
  model.play(
    call('shell', { command: `touch go; until grep -q late ${logFile}; do sleep 0.02; done; cat ${logFile}` }),
    { text: 'Done.' },
  );
  await work.send('go on');
  expect(model.results().at(-1)).toBe('early\nlate\n[Exit code 0]');
  expect(await app.call('running.list')).toMatchObject([{ kind: 'background' }]);
});

test('an ignore file above a member hides nothing from glob and grep, unless it is that of its repository', async ({
  launch,
  disk,
  model,
}) => {
  disk.write('home/.gitignore', '*\n');
  disk.sh('git init -q', 'home');
  const members = [disk.repository('home/game'), disk.folder('home/notes'), `${disk.repository('mono')}/package`];
  disk.write('mono/.gitignore', 'built.c\n');
  disk.write('mono/package/built.c', 'needle');
  const files = members.map((member) => disk.write(`${member}/main.c`, 'needle'));
  const work = await Work.create(await launch({ env: model.env }), members);
  expect(await resultsOf(work, model, ['glob', { pattern: '*.c' }], ['grep', { pattern: 'needle' }])).toEqual([
    files.join('\n'),
    files.map((path) => `${path}:1:needle`).join('\n'),
  ]);
});

test('a member’s name is no pattern, and a folder’s path names no file', async ({ launch, disk, model }) => {
  const [file, member] = [disk.write('game [old] (2)/src/main.c', ''), disk.path('game [old] (2)')];
  const work = await Work.create(await launch({ env: model.env }), [member]);
  expect(
    await resultsOf(
      work,
      model,
      ['glob', { pattern: `${member}/**/*.c` }],
      ['glob', { pattern: `${member}/*.c` }],
      ['write_file', { path: 'new/', content: '' }],
    ),
  ).toEqual([file, 'Nothing was found.', expect.stringContaining('names a folder')]);
  expect(readdirSync(member)).toEqual(['src']);
});

test('a write never reaches a file’s other hard links, and goes through a symbolic link', async ({
  launch,
  disk,
  model,
}) => {
  const member = disk.folder('a');
  for (const name of ['store/one', 'store/two', 'a/target']) disk.write(name, 'old\n');
  disk.sh('ln ../store/one one; mkdir fixed; ln ../store/two fixed/two; chmod 555 fixed; ln -s target link', member);
  const work = await Work.create(await launch({ env: model.env }), [member]);
  const edits = ['one', 'fixed/two', 'link'].map((path) => ['edit_file', { path, old_text: 'old', new_text: 'new' }]);
  expect(await resultsOf(work, model, ...edits)).toEqual([
    expect.stringContaining('other names keep the old text'),
    expect.stringContaining('EACCES'),
    `Edited ${member}/target`,
  ]);
  expect(disk.sh('cat store/one store/two a/one a/target; readlink a/link')).toBe('old\nold\nnew\nnew\ntarget\n');
});

test('when Git cannot write its config, the model and the user are told why and what to do', async ({
  launch,
  disk,
  model,
}) => {
  const [member, other] = [disk.repository('a'), disk.repository('b')];
  disk.sh(
    `git -c protocol.file.allow=always submodule -q add ${other} sub; git commit -qm sub; git submodule -q deinit sub`,
    member,
  );
  const app = await launch({ env: model.env });
  const work = await Work.create(app, [member]);
  const directory = disk.folder('a/src');
  const commands = ['git remote add origin ../b', 'git branch -m renamed', 'git submodule init ../sub'];
  expect(await resultsOf(work, model, ...commands.map((command) => ['shell', { command, directory }]))).toEqual(
    Array(3).fill(expect.stringMatching(/config and hooks are read-only.*request_access with that one command/)),
  );
  await app.page.getByText('go', { exact: true }).first().click();
  await expect(app.page.getByText('Run this command in a terminal').first()).toBeVisible();
});

test('instructions that are not UTF-8 are named to the model and the user, and loaded once they are', async ({
  launch,
  disk,
  model,
}) => {
  disk.write('a/AGENTS.md', Buffer.from('\ufeff只用中文', 'utf16le'));
  disk.write('b/AGENTS.md', Buffer.from([0xd6, 0xd0, 0xce, 0xc4]));
  const app = await launch({ env: model.env });
  const work = await Work.create(
    app,
    ['a', 'b', 'none'].map((name) => disk.folder(name)),
  );
  model.play({ text: 'Done.' }, { text: 'Done.' });
  await work.send('go');
  expect(JSON.stringify(model.messages()).match(/could not be loaded.*?not UTF-8/g)).toHaveLength(2);
  await app.page.getByText('go', { exact: true }).first().click();
  await expect(app.page.getByText('Instructions not loaded').first()).toBeVisible();
  disk.write('a/AGENTS.md', '\ufeff只用中文\r\n');
  await work.send('again');
  expect(model.messages().at(-2).content).toContain('>\n只用中文\n</instructions>');
});

test('an .asar file is a file like any other', async ({ launch, disk, model }) => {
  disk.write('a/notes.asar', 'text\n');
  const work = await Work.create(await launch({ env: model.env }), [disk.path('a')]);
  expect(await resultsOf(work, model, ['read_file', { path: 'notes.asar' }])).toEqual(['1\ttext']);
});

test('a command that fails for want of the network is explained to the model and the user', async ({
  launch,
  disk,
  model,
}) => {
  using server = await outsideServer({ host: '127.0.0.1', port: 0 });
  const app = await launch({ env: model.env });
  const work = await Work.create(app, [disk.folder('a')]);
  const commands = [`node -e '${server.script}'`, 'echo Connection refused', 'false'];
  const results = await resultsOf(work, model, ...commands.map((command) => ['shell', { command }]));
  expect(results.map((text) => text.includes('The network is off'))).toEqual([true, false, false]);
  await expect(app.page.getByText('The network was off for this command')).toBeVisible();
});
