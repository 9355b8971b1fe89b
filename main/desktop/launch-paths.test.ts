import { expect, test } from 'vitest';
import { launchPaths } from './launch-paths.ts';

test('switches and the app’s path are skipped, and other paths resolve against the shell’s directory', () => {
  const argv = ['electron', '--inspect=0', '.', '--user-data-dir=x', '.', '../b', '', 'file:///c', '--', '-d'];
  expect(launchPaths({ argv, cwd: '/code/a', hasAppPath: true, windows: false })).toEqual([
    '/code/a',
    '/code/b',
    'file:///c',
    '/code/a/-d',
  ]);
});

test('installed on Windows, the first argument is a folder, and PowerShell’s stray quote is dropped', () => {
  const argv = ['banyan.exe', '.\\my game"', 'D:\\引擎'];
  expect(launchPaths({ argv, cwd: 'C:\\code', hasAppPath: false, windows: true })).toEqual([
    'C:\\code\\my game',
    'D:\\引擎',
  ]);
});
