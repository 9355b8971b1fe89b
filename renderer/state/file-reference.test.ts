import { expect, test } from 'vitest';
import { parseFileReference } from './file-reference.ts';

test.each([
  ['lib/view.js:16', { path: 'lib/view.js', line: 16 }],
  ['view.js:16:4', { path: 'view.js', line: 16 }],
  ['./文档/设计.md', { path: '文档/设计.md' }],
  ['D:\\game\\a.cs#L3-L9', { path: 'D:/game/a.cs', line: 3 }],
  ['res.json', undefined],
  ['https://example.com/a.js', undefined],
  ['cat lib/view.js', undefined],
  ['1/2.5', undefined],
])('%s', (text, reference) => expect(parseFileReference(text)).toEqual(reference));
