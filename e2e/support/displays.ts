// One X display has one clipboard and one focus, so on Linux each Playwright worker gets a virtual display of its own.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

/** Starts `count` Xvfb servers that admit whoever can read `authorityFile`. Returns a function that stops them. */
export async function startDisplays(count: number, authorityFile: string) {
  const cookie = randomBytes(16).toString('hex');
  const authorize = (display: string) =>
    execFileSync('xauth', ['-f', authorityFile, 'source', '-'], { input: `add ${display} . ${cookie}\n` });
  writeFileSync(authorityFile, '');
  // A server accepts every cookie in the file, whatever its display number. A client needs the right number.
  authorize(':0');

  const servers = [];
  const displays = [];
  while (servers.length < count) {
    // With -displayfd, Xvfb takes a free display number, and writes it to that descriptor when it is ready.
    const args = ['-displayfd', '1', '-auth', authorityFile, '-nolisten', 'tcp', '-screen', '0', '1600x1000x24'];
    const server = spawn('Xvfb', [...args, '-noreset'], { stdio: ['ignore', 'pipe', 'ignore'] });
    servers.push(server);
    const [number] = await Promise.race([once(createInterface(server.stdout), 'line'), once(server, 'exit')]);
    if (typeof number !== 'string') throw new Error(`Xvfb exited with code ${number}`);
    displays.push(`:${number}`);
    authorize(`:${number}`);
  }
  process.env.XAUTHORITY = authorityFile;
  process.env.BANYAN_TEST_DISPLAYS = displays.join(' ');
  return () => {
    for (const server of servers) server.kill();
  };
}

/** The variables that put a program on this worker's display. */
export function displayVariables() {
  const { BANYAN_TEST_DISPLAYS, TEST_PARALLEL_INDEX, XAUTHORITY } = process.env;
  return { DISPLAY: BANYAN_TEST_DISPLAYS?.split(' ')[Number(TEST_PARALLEL_INDEX)], XAUTHORITY };
}
