import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseStoredEvent, serializeEvent } from './upgrades.ts';

const read = (event) => parseStoredEvent(JSON.stringify(event));
const text = (value) => ({ type: 'text', text: value });

test('version 1 strings become content blocks', () => {
  expect(read({ type: 'user', text: '你好', attachments: [] })).toEqual({
    type: 'user',
    content: [text('你好')],
    attachments: [],
  });
  const parts = [{ type: 'reasoning', text: 'Hm', providerOptions: { signature: 's' } }, text('Done')];
  expect(read({ type: 'assistant', model: 'm', parts })).toEqual({ type: 'assistant', model: 'm', content: parts });
  const change = { diff: '-a\n+b', added: 1, removed: 1 };
  expect(read({ type: 'tool-result', callId: 'c', outcome: 'done', output: 'Edited', change })).toEqual({
    ...{ type: 'tool-result', callId: 'c', outcome: 'done' },
    content: [text('Edited'), { type: 'diff', ...change }],
  });
});

test('a version 1 mask follows its text into the content blocks', () => {
  const spans = ['output', 'text', 'parts.1.text', 'attachments.0.content'].map((field, seq) => ({
    ...{ seq, field, start: 0, end: 4, mask: '[masked:KEY:000000]' },
  }));
  const upgraded = read({ type: 'notice', about: 'secrets-masked', names: ['KEY'], spans });
  expect(upgraded.spans.map(({ seq, field }) => `${seq} ${field}`)).toEqual([
    ...['0 output', '0 content.0.text', '1 text', '1 content.0.text'],
    ...['2 content.1.text', '3 attachments.0.content'],
  ]);
});

test('a version 1 call is readable whatever the model sent, and is not upgraded twice', () => {
  const names = fc.oneof(fc.constantFrom('shell', 'edit_file', 'grep', 'request_access', '__proto__'), fc.string());
  const fields = fc.dictionary(fc.constantFrom('command', 'path', 'pattern', 'directory', ''), fc.jsonValue());
  fc.assert(
    fc.property(names, fc.oneof(fields, fc.jsonValue()), (name, input) => {
      const stored = JSON.parse(JSON.stringify({ type: 'tool-call', callId: 'c', providerCallId: 'p', name, input }));
      const upgraded = read(stored);
      expect(upgraded).toMatchObject(stored);
      const renamed = { ...upgraded, kind: 'list', title: 'chosen by a later tool' };
      expect(parseStoredEvent(serializeEvent(renamed))).toEqual(renamed);
    }),
    { seed: 13, numRuns: 300 },
  );
});

test.each(['{"type":"us', 'null', '{"type":"user"}', '{"type":"new","version":2}'])('%s reads as a notice', (json) => {
  expect(parseStoredEvent(json)).toEqual({ type: 'notice', about: 'event-unreadable' });
});

test('an event that could not be read back is not written', () => {
  expect(() => serializeEvent({ type: 'turn' })).toThrow(/callId/);
});
