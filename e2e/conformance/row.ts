import { createServer } from 'node:net';
import type { BackendName, Gap } from '../../app/sandbox.ts';
import type { App, LaunchOptions } from '../support/app.ts';
import type { Disk } from '../support/disk.ts';
import type { Work } from '../support/work.ts';

export interface Setting {
  app: App;
  disk: Disk;
  backend: BackendName;
  /** A folder of this row's own, which holds `a`, `b` and `sibling`: three repositories. */
  parent: string;
  a: string;
  b: string;
  sibling: string;
  /** A workspace, by default of `a` and `b`. */
  open(members?: Parameters<typeof Work.create>[1], settings?: object): Promise<Work>;
  /** Whether the app told the user of this gap. A row may then expect the weaker result. */
  declares(gap: Gap): boolean;
  /** Another app on this backend, with a data folder of its own. */
  launchAnother(options?: LaunchOptions & { disk?: Disk }): Promise<{ app: App; disk: Disk }>;
}

export type Rows = Record<string, (setting: Setting) => Promise<void>>;

/** A server of the test's own, outside the sandbox, that counts who reaches it. */
export async function outsideServer(address: { path: string } | { host: '127.0.0.1'; port: 0 }) {
  let visits = 0;
  const server = createServer((socket) => {
    visits++;
    socket.on('error', () => undefined).end();
  });
  const isFile = 'path' in address && address.path.startsWith('/');
  await new Promise((listening) => server.listen({ ...address, ...(isFile && { writableAll: true }) }, listening));
  const bound = server.address();
  const target = typeof bound === 'string' ? { path: address.path } : { host: '127.0.0.1', port: bound.port };
  const script = `require("net").connect(${JSON.stringify(target)}).on("end", () => process.exit(0)).resume()`;
  return {
    visits: () => visits,
    /** A script for Node, and a command that runs it, that exit with 0 if they get through. */
    script,
    connect: `node -e '${script}' 2>/dev/null`,
    [Symbol.dispose]: () => server.close(),
  };
}
