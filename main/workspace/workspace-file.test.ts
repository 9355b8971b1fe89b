import { expect, test } from 'vitest';
import { absoluteEntry, entryPath } from './workspace-file.ts';

test.each([
  ['.', 'C:\\code\\game'],
  ['..\\tools', 'C:\\code\\tools'],
  ['../工具/', 'C:\\code\\工具'],
  ['D:\\Program Files\\Engine 5', 'D:\\Program Files\\Engine 5'],
  ['D:/engine', 'D:\\engine'],
  ['/d:/engine', 'd:\\engine'],
  ['\\\\?\\D:\\engine', 'D:\\engine'],
  ['file:///d%3A/my%20engine', 'd:\\my engine'],
])('on Windows, the entry %s is %s', (written, path) => {
  expect(absoluteEntry(written, 'C:\\code\\game', true)).toBe(path);
});

test.each([
  '\\\\nas\\art',
  '//nas/art',
  '\\\\?\\UNC\\nas\\art',
  'file://nas/art',
  'file:////nas/art',
  'vscode-vfs://github/a/b',
])('on Windows, %s is refused without any disk or network access', (written) => {
  expect(() => absoluteEntry(written, 'C:\\code', true)).toThrow(/remoteFolder|badPath/);
});

test.each(['D:\\engine', 'd:/engine', 'D:', 'file:///d%3A/engine'])(
  'on other systems, %s is refused as a Windows path',
  (written) => {
    expect(() => absoluteEntry(written, '/code', false)).toThrow('failure.windowsPath');
  },
);

test('an exported path is relative on the same drive, and absolute on another', () => {
  const paths = ['C:\\code\\game', 'c:\\code\\tools', 'D:\\engine'];
  expect(paths.map((path) => entryPath(path, 'C:\\code\\game\\a.code-workspace', true))).toEqual([
    '.',
    '../tools',
    'D:/engine',
  ]);
});
