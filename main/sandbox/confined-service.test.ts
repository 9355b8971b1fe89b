// The life cycle's rules, over in-memory streams and fake timers. The tests in e2e/ run it with real sandboxes.
import { PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { ConfinedProcess, ConfinedService } from './confined-service.ts';

const FORMAT = { schema: z.object({ id: z.string(), isBackground: z.boolean().optional() }), maxLength: 60 };
const IDLE_MS = 1000;

class Server extends ConfinedProcess {
  replies = [];
  exits = [];

  constructor(grant = {}) {
    const exit = Promise.withResolvers();
    const streams = { input: new PassThrough(), output: new PassThrough() };
    super({ grant }, { ...streams, ended: exit.promise, stop: () => exit.resolve(143), stderr: () => '' }, FORMAT);
    Object.assign(this, streams, { crash: () => exit.resolve(1) });
  }

  start(id, signal) {
    this.openCall(id, { label: id }, { run: id }, signal && { signal, request: { cancel: id } });
    return this;
  }

  reply(reply) {
    this.output.emit('data', `${JSON.stringify(reply)}\n`);
  }

  onReply({ id, isBackground }) {
    this.replies.push(id);
    if (isBackground) this.calls.get(id).isBackground = true;
    else this.calls.delete(id);
    this.afterAnswer();
  }

  onExit(error) {
    this.exits.push([error, ...this.calls.keys()]);
  }
}

function serviceWith(options = {}) {
  const disk = { isCurrent: true, isSafe: true };
  const grant = { isCurrent: () => disk.isCurrent, isSafe: () => disk.isSafe };
  const admit = async (step) => step(() => new Server(grant));
  return { disk, service: new ConfinedService({ admit, idleMs: IDLE_MS, ...options }) };
}

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

test('replies arrive whole and in order, wherever their bytes are split', async () => {
  const ids = fc.array(fc.string({ unit: fc.constantFrom('a', '引', '😀', '\n'), maxLength: 10 }));
  await fc.assert(
    fc.asyncProperty(ids, fc.integer({ min: 1, max: 50 }), async (sent, chunkSize) => {
      const server = new Server();
      const bytes = Buffer.from(sent.map((id) => `${JSON.stringify({ id })}\n`).join(''));
      for (let at = 0; at < bytes.length; at += chunkSize) server.output.write(bytes.subarray(at, at + chunkSize));
      await new Promise(setImmediate);
      expect([server.replies, server.isServing]).toEqual([sent, true]);
    }),
    { seed: 13, numRuns: 100 },
  );
});

test.each([
  ['text that is not JSON', ['nonsense\n{"id":"a"}\n'], 'malformed reply'],
  ['JSON of the wrong shape', ['{"id":1}\n{"id":"a"}\n'], 'malformed reply'],
  ['a line that never ends', ['x'.repeat(40), 'x'.repeat(40)], 'too much output'],
])('%s ends the process as failed, and nothing after it is accepted', async (_name, chunks, error) => {
  const server = new Server().start('a');
  for (const chunk of chunks) server.output.emit('data', chunk);
  server.revoke();
  await server.ended;
  expect([server.replies, server.exits, server.wasRevoked]).toEqual([[], [[error, 'a']], false]);
});

test('a revoked process ends without an error, and a crashed one with its exit code', async () => {
  const [revoked, crashed] = [new Server().start('a'), new Server().start('a')];
  revoked.revoke();
  revoked.reply({ id: 'a' });
  crashed.crash();
  await Promise.all([revoked.ended, crashed.ended]);
  expect([revoked.exits, crashed.exits]).toEqual([[[undefined, 'a']], [['exit code 1', 'a']]]);
});

test('an aborted call is cancelled, and ends the process only if it is still open at the deadline', () => {
  const abortController = new AbortController();
  const [obeying, frozen] = [1, 2].map(() => new Server().start('a', abortController.signal));
  abortController.abort();
  expect(String(frozen.input.read())).toBe('{"run":"a"}\n{"cancel":"a"}\n');
  obeying.reply({ id: 'a' });
  expect(frozen.isServing).toBe(true);
  vi.runAllTimers();
  expect([obeying.isServing, frozen.wasRevoked]).toEqual([true, true]);
});

test('a process is ended when it is idle, but not while a call is open, and is started again on demand', async () => {
  const { service } = serviceWith();
  const first = await service.use((server) => server.start('a'));
  vi.advanceTimersByTime(IDLE_MS * 5);
  expect(await service.use((server) => server)).toBe(first);
  first.reply({ id: 'a' });
  vi.advanceTimersByTime(IDLE_MS);
  expect(first.wasRevoked).toBe(true);
  expect(await service.use((server) => server)).not.toBe(first);
});

test('a busy process is replaced only when its grant is unsafe, and first finishes its foreground calls', async () => {
  const onReplaced = vi.fn();
  const { service, disk } = serviceWith({ onReplaced });
  const first = await service.use((server) => server.start('build').start('serve'));
  first.reply({ id: 'serve', isBackground: true });
  disk.isCurrent = false;
  expect(await service.use((server) => server)).toBe(first);

  disk.isSafe = false;
  expect(await service.use((server) => server)).not.toBe(first);
  expect([onReplaced.mock.calls[0][1], first.wasRevoked]).toEqual([['serve'], false]);
  first.reply({ id: 'build' });
  expect(first.wasRevoked).toBe(true);
});

test.each([
  ['revoke', 2],
  ['crash', 1],
])('after a %s, repeatable work has run %i times', async (end, expectedRuns) => {
  let runs = 0;
  const result = serviceWith({ isRepeatable: true }).service.use(async (server) => {
    if (++runs > 1) return;
    server[end]();
    await server.ended;
    throw new Error('ended');
  });
  const [{ status }] = await Promise.allSettled([result]);
  expect([runs, status]).toEqual([expectedRuns, end === 'revoke' ? 'fulfilled' : 'rejected']);
});
