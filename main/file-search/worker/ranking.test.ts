import { execFileSync } from 'node:child_process';
import { join, sep } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { labelledName } from '../../../app/search.ts';
import { fold } from './characters.ts';
import { PathTable } from './path-table.ts';
import { Pinyin } from './pinyin.ts';
import { rank } from './ranking.ts';

const REPOSITORY = join(import.meta.dirname, '../../..');

function member(label, paths) {
  const table = new PathTable(label);
  for (const path of paths) {
    const cut = path.lastIndexOf('/');
    table.add(table.ensureFolder(path.slice(0, Math.max(0, cut))), path.slice(cut + 1));
  }
  return { path: `/${label}`, table };
}

function onDisk(label, folder, ...rules) {
  const args = ['--no-config', '--files', '--hidden', '--no-require-git', '--glob=!.git', ...rules, '.'];
  const listed = execFileSync(rgPath, args, { cwd: join(REPOSITORY, folder), encoding: 'utf8' });
  return member(
    label,
    listed
      .trim()
      .split('\n')
      .map((path) => path.slice(2).replaceAll(sep, '/')),
  );
}

const names = (members, query, limit?) => rank(members, query, limit).map(labelledName);

describe('for any paths', () => {
  const text = (units, minLength, maxLength) => fc.string({ unit: fc.constantFrom(...units), minLength, maxLength });
  const path = fc
    .array(text('abcAB1_.é设计', 1, 6), { minLength: 1, maxLength: 4 })
    .map((parts) => `x${parts.join('/x')}z`);
  const trees = fc.array(fc.uniqueArray(path, { maxLength: 40, size: 'max' }), { minLength: 1, maxLength: 2 });
  const terms = fc
    .array(text('abcxzB1_e设计/', 1, 5), { minLength: 1, maxLength: 2 })
    .filter(([first]) => first[0] !== '/');
  const holds = (check) =>
    fc.assert(
      fc.property(trees, terms, (lists, words) =>
        check(
          lists.map((paths, index) => member(`m${'no'[index]}`, paths)),
          words,
        ),
      ),
      { seed: 5, numRuns: 1000 },
    );
  const isSubsequence = (word, name) => new RegExp([...fold(word)].join('.*')).test(fold(name));

  test('a path is found exactly if it contains every word as a subsequence', () => {
    holds((members, words) => {
      const wanted = names(members, '', Infinity).filter((name) => words.every((word) => isSubsequence(word, name)));
      expect(names(members, words.join(' '), Infinity).sort()).toEqual(wanted.sort());
    });
  });

  test('the highlighted characters spell the query', () => {
    holds((members, [word]) => {
      for (const hit of rank(members, word)) {
        expect(fold(hit.ranges.map((range) => labelledName(hit).slice(...range)).join(''))).toBe(fold(word));
      }
    });
  });

  test('pruning never loses a best match', () => {
    holds((members, words) => {
      expect(names(members, words.join(' '), 3)).toEqual(names(members, words.join(' '), Infinity).slice(0, 3));
    });
  });
});

describe('a query', () => {
  const members = [
    member('game', ['src/pass.ts', 'docs/setup.md', '文档/设计说明.md', 'Cafe\u0301.txt']),
    member('engine', ['render/pass.cpp']),
    member('docs', ['index.md']),
  ];

  test.each([
    ['engine/pass', ['engine/render/pass.cpp']],
    ['ENGINE\\render\\pass.cpp:12:3', ['engine/render/pass.cpp']],
    ['"/game/src/pass.ts"', ['game/src/pass.ts']],
    ['./src/pass', ['game/src/pass.ts']],
    ['cpp pass', ['engine/render/pass.cpp']],
    ['engine/', ['engine/render', 'engine/render/pass.cpp']],
    ['engine/setup', []],
    ['docs/setup', ['game/docs/setup.md']],
    ['文档、设说。ｍｄ', ['game/文档/设计说明.md']],
    ['CAFÉ', ['game/Café.txt']],
  ])('%j finds %j', (query, found) => {
    expect(names(members, query)).toEqual(found);
  });
});

describe('pinyin', () => {
  const withPinyin = (plain) => ({ ...plain, pinyin: new Pinyin(plain.table) });
  const paths = ['文档/设计说明.md', '文档/notes.md', '素材/音乐/绿色v2.ogg', '问档/银行.txt', 'src/sheji.ts'];
  const members = [withPinyin(member('游戏', paths))];
  const marked = (query) =>
    rank(members, query).map((hit) => [
      hit.relativePath,
      hit.ranges.map((range) => labelledName(hit).slice(...range)).join('|'),
    ]);

  test.each([
    ['shejishuoming', [['文档/设计说明.md', '设计说明']]],
    ['sjsm.md', [['文档/设计说明.md', '设计说明.md']]],
    [
      'sheji',
      [
        ['src/sheji.ts', 'sheji'],
        ['文档/设计说明.md', '设计'],
      ],
    ],
    ['yinyue/lvsev2', [['素材/音乐/绿色v2.ogg', '音乐/绿色v2']]],
    ['yinhang.txt', [['问档/银行.txt', '银行.txt']]],
    ['游戏/文档/shuom', [['文档/设计说明.md', '游戏/文档/|说明']]],
    ['wendang/notes', [['文档/notes.md', '文档/notes']]],
    ['notes', [['文档/notes.md', 'notes']]],
    ['涉及 md', []],
  ])('%j finds and marks %j', (query, found) => {
    expect(marked(query)).toEqual(found);
  });

  test('gives each path once, and pruning never loses a best match', () => {
    const name = fc.string({ unit: fc.constantFrom(...'设计涉及shji'), minLength: 1, maxLength: 4 });
    const trees = fc.uniqueArray(
      fc.tuple(name, name).map((parts) => `${parts.join('/')}.x`),
      { maxLength: 40, size: 'max' },
    );
    const queries = fc.string({ unit: fc.constantFrom(...'sheji'), minLength: 1, maxLength: 4 });
    const holds = fc.property(trees, queries, (tree, query) => {
      const searched = [withPinyin(member('m', tree))];
      const all = names(searched, query, Infinity);
      expect(all).toEqual([...new Set(all)]);
      expect(all).toEqual(expect.arrayContaining(names([member('m', tree)], query, Infinity)));
      expect(names(searched, query, 3)).toEqual(all.slice(0, 3));
    });
    fc.assert(holds, { seed: 5, numRuns: 300 });
  });
});

// The expectations are model-labelled: what a model took a person to mean, written down before the query was run.
describe('on real trees, the file that is meant comes first', () => {
  const own = [onDisk('banyan', '.'), onDisk('xterm', 'node_modules/@xterm/xterm', '--no-ignore')];
  test.each([
    ['spawner', 'banyan/main/sandbox/spawner.ts'],
    ['grant', 'banyan/main/sandbox/grant.ts'],
    ['toolhost', 'banyan/main/tools/tool-host.ts'],
    ['readme', 'banyan/README.md'],
    ['package.json', 'banyan/package.json'],
    ['pkglock', 'banyan/package-lock.json'],
    ['gitignore', 'banyan/.gitignore'],
    ['app/bridge', 'banyan/app/bridge.ts'],
    ['main/index', 'banyan/main/index.ts'],
    ['leases test', 'banyan/main/workspace/leases.test.ts'],
    ['composer.tsx', 'banyan/renderer/composer/Composer.tsx'],
    ['sessrow', 'banyan/renderer/sidebar/SessionRow.tsx'],
    ['archi', 'banyan/docs/architecture.md'],
    ['bwmounts', 'banyan/main/sandbox/linux/bubblewrap-mounts.ts'],
    ['workspace commit', 'banyan/main/workspace/commit.ts'],
    ['inputhandler', 'xterm/src/common/InputHandler.ts'],
    ['escseqparser', 'xterm/src/common/parser/EscapeSequenceParser.ts'],
    ['drrf', 'xterm/src/browser/renderer/dom/DomRendererRowFactory.ts'],
    ['bufferline', 'xterm/src/common/buffer/BufferLine.ts'],
    ['parser/const', 'xterm/src/common/parser/Constants.ts'],
    ['xterm/readme', 'xterm/README.md'],
  ])('%s', (query, meant) => {
    expect(names(own, query)[0]).toBe(meant);
  });

  // No cost was chosen or changed with a view to these.
  const heldOut = ['ai', 'zod', 'highlight.js', '@types/node'].map((name) =>
    onDisk(name.split('/').at(-1), `node_modules/${name}`, '--no-ignore'),
  );
  test.each([
    ['streamtext', 'ai/src/generate-text/stream-text.ts'],
    ['genobj.ts', 'ai/src/generate-object/generate-object.ts'],
    ['embedmany', 'ai/src/embed/embed-many.ts'],
    ['smooth', 'ai/src/generate-text/smooth-stream.ts'],
    ['cosine', 'ai/src/util/cosine-similarity.ts'],
    ['stopcond', 'ai/src/generate-text/stop-condition.ts'],
    ['ai changelog', 'ai/CHANGELOG.md'],
    ['zod/package', 'zod/package.json'],
    ['src core schemas', 'zod/src/v4/core/schemas.ts'],
    ['zhcn.ts', 'zod/src/v4/locales/zh-CN.ts'],
    ['v3/zoderror.ts', 'zod/src/v3/ZodError.ts'],
    ['lib/python', 'highlight.js/lib/languages/python.js'],
    ['githubdark.css', 'highlight.js/styles/github-dark.css'],
    ['childproc', 'node/child_process.d.ts'],
    ['fs/prom', 'node/fs/promises.d.ts'],
    ['worker_th', 'node/worker_threads.d.ts'],
  ])('held out: %s', (query, meant) => {
    expect(names(heldOut, query)[0]).toBe(meant);
  });
});
