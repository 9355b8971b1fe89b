import { expect, test } from 'vitest';
import { COMMANDS } from './commands.ts';
import { commandFor, formatShortcut } from './shortcuts.ts';

function press(held, key, code = '') {
  const flags = ['ctrl', 'meta', 'shift', 'alt'].map((name) => [`${name}Key`, held.includes(name)]);
  return { key, code, ...Object.fromEntries(flags) };
}

test('no two commands share a shortcut', () => {
  const all = [...COMMANDS.values()].flatMap(({ shortcuts = [] }) => shortcuts.map((s) => formatShortcut(s, false)));
  expect(all).toEqual([...new Set(all)]);
});

test.each([
  ['Dvorak', press('ctrl', 'k', 'KeyV'), 'search'],
  ['Dvorak, where the comma was', press('ctrl', 'w', 'Comma'), undefined],
  ['Russian', press('ctrl', 'л', 'KeyK'), 'search'],
  ['a Chinese input method', press('ctrl', '，', 'Comma'), 'settings'],
  ['German', press('ctrl', '-', 'Slash'), 'zoomOut'],
  ['a shifted plus', press('ctrl shift', '+', 'Equal'), 'zoomIn'],
  ['AltGr', press('ctrl alt', 'e', 'KeyE'), undefined],
  ['the Windows key', press('meta', 'k', 'KeyK'), undefined],
])('%s', (_, keys, id) => expect(commandFor(keys, false, false)).toBe(id));

test('in a terminal, no control character is a shortcut, and Cmd still is', () => {
  for (const key of 'abcdefghijklmnopqrstuvwxyz[]\\/-2345678 ') {
    for (const isMac of [false, true]) expect(commandFor(press('ctrl', key), isMac, true), key).toBeUndefined();
  }
  expect(commandFor(press('meta', 'k'), true, true)).toBe('search');
  expect(formatShortcut('Mod+Shift+P', true)).toBe('⇧⌘P');
});
