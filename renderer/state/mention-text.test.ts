import { expect, test } from 'vitest';
import { mentionBefore, pathsMentioned } from './mention-text.ts';

test.each([
  ['@', ''],
  ['see (@pass', 'pass'],
  ['看一下@设计', '设计'],
  ['看一下＠设计', '设计'],
  ['a\n@web/@types/node', 'web/@types/node'],
  ['mail ann@example.com', undefined],
  ['ann.b+c@exa', undefined],
  ['@pass and', undefined],
  ['@设计，然后', undefined],
])('in %j the query is %j', (text, query) => {
  expect(mentionBefore(`${text}rest`, text.length)?.query).toBe(query);
});

const chosen = { '@g/a.ts': '/a', '@g/a.tsx': '/ax', '@g/src/': '/src', '@g/src/my notes.md': '/notes' };

test.each([
  ['@g/a.tsx, then @g/a.ts. Again @g/a.ts', ['/ax', '/a']],
  ['改@g/a.ts里的函数', ['/a']],
  ['@g/src/my notes.md', ['/notes']],
  ['@g/src/ all', ['/src']],
  ['@g/a.t g/a.ts @g/a.ts.bak @g/src/other @g/src/其他', []],
])('%j attaches %j', (text, paths) => {
  expect(pathsMentioned(text, chosen)).toEqual(paths);
});
