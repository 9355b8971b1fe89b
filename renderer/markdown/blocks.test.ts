import * as fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { parseCodeOnlyBlock, splitIntoBlocks } from './blocks.ts';

const html = (text) => renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text));

test('blocks render the same separately as together, at any point of a stream', () => {
  const piece = fc.constantFrom(
    '一段文字。',
    '# Title',
    '- a\n- b',
    '1. first\n\n   more\n\n1. second',
    '1. step\n   ```sh\n   make\n\n   ```',
    '```js\na\n\nb\n```',
    '````md\n```\n\ninner\n```\n````',
    '~~~\n```\n\nx\n~~~',
    '```inline``` code',
    '> quote',
    '- item\n```\ncode\n```\n- next',
    '| a |\n|---|\n| 1 |',
    'see [x]\n\n[x]: https://example.invalid',
  );
  const property = fc.property(fc.array(piece, { minLength: 1, maxLength: 6 }), fc.nat(20), (pieces, unsent) => {
    const text = pieces.join('\n\n').slice(0, -unsent || undefined);
    expect(splitIntoBlocks(text).map(html).join('\n')).toBe(html(text));
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test.each([
  ['```ts title\na\n\nb\n```\n\n', { code: 'a\n\nb', language: 'ts' }],
  ['````\r\n```\r\nopen\r\n', { code: '```\nopen', language: '' }],
  ['```\na\n```\n  more', undefined],
  ['- ```\n  a', undefined],
])('the code in %j', (block, code) => expect(parseCodeOnlyBlock(block)).toEqual(code));

test('a paragraph, a list and code with a blank line are one block each', () => {
  expect(splitIntoBlocks('a\n\n- b\n\n- c\n\n```\nd\n\ne')).toEqual(['a\n\n', '- b\n\n- c\n\n', '```\nd\n\ne']);
});
