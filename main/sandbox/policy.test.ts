import { expect, test } from 'vitest';
import { defaultCheckout } from '../workspace/checkout.ts';
import { WorkspaceRegistry } from '../workspace/registry.ts';
import { SandboxPolicy, singleRootPolicy, writableRoots } from './policy.ts';

const scope = (...paths) => ({
  revision: 1,
  members: paths.map((path) => ({ path, spelling: path, access: 'write' })),
  extraPaths: [],
  readablePaths: [],
  network: false,
});
const session = (id, workspaceId) => ({ id, workspaceId, directory: '/former', mode: 'workspace-write', updatedAt: 0 });
const rootsOf = (policy) => writableRoots(policy).map(({ path }) => path);

test('directories come from their source on every call, until it is disposed', () => {
  const registry = new WorkspaceRegistry();
  const records = new Map([['w', scope('/game', '/engine')]]);
  const dispose = registry.registerDirectories(
    () => records,
    () => ['/former'],
  );
  expect(registry.directoriesOf('w')).toMatchObject({
    members: [{ path: '/game' }, { path: '/engine' }],
    formerDirectories: ['/former'],
  });
  records.set('inner', scope('/engine/render'));
  expect(registry.resolveByPath('/engine/render/pass.cpp')).toEqual(['inner', 'w']);
  expect(registry.resolveByPath('/former')).toEqual([]);
  dispose();
  expect([registry.directoriesOf('w'), registry.resolveByPath('/game')]).toEqual([undefined, []]);
});

test('a session is listed from its header alone, and has one source', () => {
  const registry = new WorkspaceRegistry();
  const headers = [];
  const source = {
    find: (id) => headers.find((header) => header.id === id),
    listIn: () => headers,
    totalsOf: () => ({ active: headers.length, archived: 0, hasFullAccess: false }),
  };
  const dispose = registry.registerSessionSource(source);
  expect(registry.firstPageOf('w', 5)).toMatchObject({ active: 0, sessions: [] });
  headers.push(session('s', 'w'));
  registry.refreshSessionHeaders();
  expect(registry.firstPageOf('w', 5)).toMatchObject({ active: 1, sessions: [session('s', 'w')] });

  const disposeSecond = registry.registerSessionSource(source);
  expect(() => registry.sessionOf('s')).toThrow('Two sources claim session s');
  disposeSecond();
  expect(registry.sessionOf('s')).toEqual(session('s', 'w'));
  dispose();
  expect(registry.firstPageOf('w', 5)).toMatchObject({ active: 0, sessions: [] });
});

test('a session’s roots are its workspace’s members, never its directory', () => {
  const policy = new SandboxPolicy();
  const dispose = policy.registerWorkspaceRoots(() => scope('/game', '/engine'));
  expect(rootsOf(policy.forSession(session('s', 'w')))).toEqual(['/game', '/engine']);
  expect(rootsOf(policy.forSession({ ...session('s', 'w'), mode: 'read-only' }))).toEqual([]);
  dispose();
  expect(rootsOf(policy.forSession(session('s', 'w')))).toEqual([]);
});

test('a session and Banyan’s own work get the same roots from a checkout, and each checkout has its own', () => {
  const policy = new SandboxPolicy();
  policy.registerWorkspaceRoots((id) => (id === 'w' ? scope('/game', '/engine') : undefined));
  const dispose = policy.registerWorkspaceRoots((id) => (id === 'other' ? scope('/tools') : undefined));
  const own = policy.forCheckout(defaultCheckout('w'), 'workspace-write');
  expect(policy.forSession(session('s', 'w'))).toEqual({ ...own, cwd: '/former' });
  expect(own).toMatchObject({ cwd: '/game', scratchId: 'w' });

  const other = { id: 'other', workspaceId: 'w' };
  expect(policy.forCheckout(other, 'read-only')).toMatchObject({ members: [{ path: '/tools' }], scratchId: 'other' });
  dispose();
  expect(() => policy.forCheckout(other, 'read-only')).toThrow(expect.objectContaining({ code: 'not-found' }));
});

test('two owners of one checkout are an error, and so is an empty set', () => {
  const policy = new SandboxPolicy();
  policy.registerWorkspaceRoots(() => scope());
  expect(() => policy.forSession(session('s', 'w'))).toThrow('empty set');
  policy.registerWorkspaceRoots(() => scope('/game'));
  expect(() => policy.forSession(session('s', 'w'))).toThrow('Two sources');
});

test('a call without a checkout can write only to the root that it names', () => {
  expect(rootsOf(singleRootPolicy('/game', 'workspace-write', 'x'))).toEqual(['/game']);
});
