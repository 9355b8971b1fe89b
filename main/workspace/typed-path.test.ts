import { expect, test } from 'vitest';
import { candidatePaths } from './typed-path.ts';

test.each([
  '/home/u/我的 game',
  '/home/u/我的 game/',
  '  /home/u/我的 game\r\n',
  '"/home/u/我的 game"',
  "'/home/u/我的 game' ",
  '“/home/u/我的 game”',
  '~/我的 game',
  '～/我的 game',
  '"~/我的 game/"',
  '\ufeff/home/u//./x/../我的 game',
  '/home/u/我的\\ game',
  'file:///home/u/%E6%88%91%E7%9A%84%20game/',
  'file://localhost/home/u/我的 game',
])('%j can mean the folder', (text) => {
  expect(candidatePaths(text, '/home/u', false)).toContain('/home/u/我的 game');
});

test.each(['D:\\游戏', 'D:/游戏/', '"D:\\游戏"', '\u202aD:\\游戏', 'file:///D:/%E6%B8%B8%E6%88%8F', '~\\游戏'])(
  '%j on Windows',
  (text) => {
    expect(candidatePaths(text, 'D:\\', true)).toContain('D:\\游戏');
  },
);

test('a name that really ends in a space is tried first', () => {
  expect(candidatePaths('/a/b ', '/', false)).toEqual(['/a/b ', '/a/b']);
});

test.each([
  ['  ', 'failure.emptyPath'],
  ['code/game', 'failure.notAbsolute'],
  ['~other/game', 'failure.notAbsolute'],
  ['file://server/share', 'failure.badPath'],
  ['/a\0b', 'failure.badPath'],
])('%j is refused', (text, key) => {
  expect(() => candidatePaths(text, '/home/u', false)).toThrow(key);
});

test.each([
  ['d:', 'd:\\'],
  ['D:\\Code\\\\Game\\..\\Engine\\', 'D:\\Code\\Engine'],
  ['\\\\?\\D:\\Code', 'D:\\Code'],
  ['\\\\?\\UNC\\server\\share\\code', '\\\\server\\share\\code'],
  ['//server/share/code', '\\\\server\\share\\code'],
  ['D:\\Code.\\Game. .', 'D:\\Code\\Game'],
  ['D:\\.config\\v1.2', 'D:\\.config\\v1.2'],
])('on Windows %j is %j, in the user’s own case', (text, path) => {
  expect(candidatePaths(text, 'C:\\Users\\u', true)).toEqual([path]);
});

test.each(['D:code', '\\code', '\\\\.\\pipe\\x', '\\\\?\\Volume{1}\\x', 'D:\\code:stream', 'D:\\a*'])(
  'on Windows %j is refused',
  (text) => {
    expect(() => candidatePaths(text, 'C:\\Users\\u', true)).toThrow(/notAbsolute|badPath/);
  },
);
