import { createServer } from 'node:net';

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
