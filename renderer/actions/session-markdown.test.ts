import { expect, test } from 'vitest';
import { createTranslate } from '../../app/messages/index.ts';
import { sessionMarkdown } from './session-markdown.ts';

const heading = { title: 'Fix <b> in a_b', workspace: 'Skyfall', directory: 'C:\\game', createdAt: 0 };
const exported = (...events) => sessionMarkdown(heading, events, 'en', createTranslate('en'));

test('no message or output can change how the Markdown after it is parsed', () => {
  const text = exported(
    { type: 'user', content: [{ type: 'text', text: '```\nopen' }], attachments: [] },
    { type: 'assistant', content: [{ type: 'text', text: 'Here:\n```js\nlet a' }] },
    { type: 'turn-end', outcome: 'stopped' },
    { type: 'command', callId: 'c', command: 'cat notes' },
    { type: 'command-result', callId: 'c', outcome: 'exited', exitCode: 0, output: '\x1b[31m````\x1b[0m\n' },
  );
  expect(text).toContain('# Fix \\<b\\> in a\\_b\n');
  expect(text).toContain('> ```\n> open\n\n## Agent\n\nHere:\n```js\nlet a\n```\n\n*Stopped*');
  expect(text).toContain('`````text\n````\n`````\n');
});
