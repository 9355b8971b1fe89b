import { removeForbidden } from '../sandbox/git-protection.ts';
import type { Spawner } from '../sandbox/spawner.ts';
import type { SessionLog } from '../session/log.ts';
import { type HostProgram, ToolHost } from './tool-host.ts';

/** Each session's tool host: started on demand, and replaced when its grant no longer matches the disk. */
export class ToolHosts {
  private readonly bySession = new Map<string, ToolHost>();

  constructor(
    private readonly spawner: Spawner,
    private readonly program: HostProgram,
    private readonly log: SessionLog,
  ) {}

  /** Passes the gate like any spawn. `work` must hand its call to the host synchronously. */
  async use<T>(sessionId: string, work: (host: ToolHost) => T | Promise<T>): Promise<T> {
    return await this.spawner.admit(sessionId, (session, spawn) => {
      const current = this.bySession.get(sessionId);
      if (current?.isServing) {
        current.keepAwake();
        return work(current);
      }
      if (current) this.retire(current);
      const host = spawn('agent', session.directory, (launch) => new ToolHost(sessionId, launch, this.program));
      this.bySession.set(sessionId, host);
      void host.ended.then(() => {
        removeForbidden(host.launch.grant);
        if (this.bySession.get(sessionId) === host) this.bySession.delete(sessionId);
      });
      return work(host);
    });
  }

  /** For the one command that the user has let out of the sandbox. Its host, and all that it started, end with it. */
  async unconfined<T>(sessionId: string, work: (host: ToolHost) => Promise<T>): Promise<T> {
    return await this.spawner.admit(sessionId, (session, spawn) => {
      const host = spawn(
        'agent',
        session.directory,
        (launch) => new ToolHost(sessionId, launch, this.program),
        'full-access',
      );
      return work(host).finally(() => {
        host.revoke();
        return host.ended;
      });
    });
  }

  private retire(host: ToolHost): void {
    removeForbidden(host.launch.grant);
    const commands = host.retire();
    if (commands.length > 0) this.log.append(host.sessionId, { type: 'notice', about: 'background-stopped', commands });
  }
}
