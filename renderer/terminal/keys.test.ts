import { expect, test } from 'vitest';
import { terminalAction } from './keys.ts';

test.each([
  ['linux', 'ctrl shift C', true, 'copy'],
  ['linux', 'ctrl shift F', false, 'find'],
  ['linux', 'ctrl c', true, undefined],
  ['linux', 'ctrl v', false, undefined],
  ['linux', 'ctrl f', false, undefined],
  ['linux', 'shift C', true, undefined],
  ['win32', 'ctrl c', true, 'copy'],
  ['win32', 'ctrl c', false, undefined],
  ['win32', 'ctrl v', false, 'paste'],
  ['win32', 'ctrl alt v', false, undefined],
  ['darwin', 'meta v', false, 'paste'],
  ['darwin', 'ctrl c', true, undefined],
])('on %s, %s (with a selection: %s) is %s', (platform, chord, hasSelection, action) => {
  const names = chord.split(' ');
  const held = Object.fromEntries(names.slice(0, -1).map((name) => [`${name}Key`, true]));
  expect(terminalAction({ key: names.at(-1), ...held }, platform, hasSelection)).toBe(action);
});
