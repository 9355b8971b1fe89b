// Windows sends the user's credentials to any share that main accesses. This test uses Windows path rules on a fake
// disk that records each lstat.
import { expect, test, vi } from 'vitest';
import { resolveLocalPath } from './local-file.ts';

const disk = vi.hoisted(() => ({
  lstatCalls: [],
  links: {
    'C:\\game\\direct.env': '\\\\server\\share\\.env',
    'C:\\game\\indirect.env': 'shared\\.env',
    'C:\\game\\shared': '\\\\?\\UNC\\server\\share',
    'C:\\game\\local.env': '..\\secrets\\.env',
  },
}));
vi.mock('node:path', async (real) => (await real()).win32);
vi.mock('node:fs', () => ({
  lstatSync: (path) => disk.lstatCalls.push(path) && { isSymbolicLink: () => path in disk.links },
  readlinkSync: (path) => disk.links[path],
}));

test('a link is followed on a local drive, but never to or through a network share', () => {
  const targets = ['direct.env', 'indirect.env', 'local.env'].map((name) => resolveLocalPath('C:\\game', name));
  expect(targets).toEqual([undefined, undefined, 'C:\\secrets\\.env']);
  expect(disk.lstatCalls.filter((path) => /server|shared\\/.test(path))).toEqual([]);
});
