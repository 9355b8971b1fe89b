import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { messagesFrom } from './history.ts';

const usage = { inputTokens: 1 };
const aside = { type: 'command-result', callId: 'c', exitCode: 0, output: 'typed meanwhile' };

/** A response with its calls, and their results, among which the user's own commands may finish. */
const step = fc.tuple(fc.nat(3), fc.nat(4)).map(([calls, asideAt]) => (number) => {
  const ids = Array.from({ length: calls }, (_, index) => `${number}-${index}`);
  return [
    { type: 'assistant', usage, content: [{ type: 'text', text: `step ${number}` }] },
    ...ids.map((id) => ({ type: 'tool-call', callId: id, providerCallId: id, name: 'shell', input: '{"broken' })),
    ...ids
      .map((callId) => ({ type: 'tool-result', callId, outcome: 'done', content: [] }))
      .toSpliced(asideAt, 0, aside),
  ];
});
const other = fc
  .constantFrom(
    { type: 'user', content: [{ type: 'text', text: 'hello' }], attachments: [] },
    { type: 'context', text: 'context' },
    { type: 'assistant', content: [{ type: 'reasoning', text: 'cut short' }] },
    { type: 'turn-end', outcome: 'failed' },
    { type: 'turn-end', outcome: 'stopped' },
  )
  .map((event) => () => [event]);

test('a longer log only adds messages, and each call is followed at once by its result', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(step, other)), fc.nat(10), (makers, cut) => {
      const groups = makers.map((make, number) => make(number));
      const earlier = messagesFrom(groups.slice(0, cut).flat());
      const messages = messagesFrom(groups.flat());
      expect(messages.slice(0, earlier.length)).toEqual(earlier);
      for (const [index, { role, content }] of messages.entries()) {
        const ids = role === 'assistant' ? content.flatMap((part) => part.toolCallId ?? []) : [];
        expect(
          messages.slice(index + 1, index + 1 + ids.length).map((message) => message.content[0].toolCallId),
        ).toEqual(ids);
      }
    }),
    { seed: 4, numRuns: 300 },
  );
});

test('a result that was logged after its turn failed is the one that the model gets', () => {
  const messages = messagesFrom([
    { type: 'assistant', usage, content: [] },
    { type: 'tool-call', callId: 'c', providerCallId: 'c', name: 'shell', input: {} },
    { type: 'turn-end', outcome: 'failed' },
    { type: 'tool-result', callId: 'c', outcome: 'interrupted', content: [], remark: 'It may have run in part.' },
  ]);
  expect(messages[1].content[0].output.value).toBe('[It may have run in part.]');
});
