import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { TerminalOutput } from './output.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function flooded() {
  const state = { sent: '', isPaused: false };
  const output = new TerminalOutput({
    send: (data) => Object.assign(state, { sent: state.sent + data }),
    setPaused: (isPaused) => Object.assign(state, { isPaused }),
  });
  function flood() {
    for (let burst = 0; burst < 2000 && !state.isPaused; burst++) {
      output.push('line\r\n'.repeat(700));
      vi.advanceTimersByTime(1);
    }
  }
  return { state, output, flood };
}

test('output pauses while the window is behind, and resumes when it catches up or goes away', () => {
  const { state, output, flood } = flooded();
  output.attach();
  flood();
  expect(state.isPaused).toBe(true);
  expect(state.sent.length).toBeLessThan(500_000);
  output.acknowledge(state.sent.length);
  expect(state.isPaused).toBe(false);
  flood();
  output.detach();
  expect(state.isPaused).toBe(false);
});

test('without a window, output goes to a bounded scrollback, which is replayed from the start of a line', () => {
  const { state, output, flood } = flooded();
  flood();
  output.push('last');
  output.attach();
  expect(state.sent.length).toBeLessThan(1_100_000);
  expect([state.sent.slice(0, 4), state.sent.slice(-4)]).toEqual(['line', 'last']);
});
