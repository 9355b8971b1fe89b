import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Disk } from '../support/disk.ts';

const CONFIG =
  'check_for_update_on_startup = false\n[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n';

/** `codex app-server`, with a scratch home and no network. */
export class Codex {
  readonly notifications = new EventEmitter();
  private readonly replies = new EventEmitter();
  private lastId = 0;

  private constructor(readonly child) {
    createInterface(child.stdout).on('line', (line) => {
      const message = JSON.parse(line);
      if (message.method) this.notifications.emit(message.method, message.params);
      else this.replies.emit(String(message.id), message);
    });
  }

  static async start(disk: Disk) {
    disk.write('codex-home/config.toml', CONFIG);
    const env = { PATH: process.env.PATH, HOME: disk.home, CODEX_HOME: disk.path('codex-home') };
    const offline = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
    const codex = new Codex(
      spawn('bwrap', [...offline, process.env.BANYAN_BENCH_CODEX, 'app-server'], {
        env,
        stdio: ['pipe', 'pipe', 'ignore'],
      }),
    );
    await codex.call('initialize', {
      clientInfo: { name: 'bench', version: '0' },
      capabilities: { experimentalApi: true },
    });
    return codex;
  }

  async call(method: string, params: object) {
    const id = ++this.lastId;
    this.child.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
    const [{ result, error }] = await once(this.replies, String(id));
    if (error) throw new Error(`Codex ${method}: ${error.message}`);
    return result;
  }

  [Symbol.dispose]() {
    this.child.kill();
  }
}
