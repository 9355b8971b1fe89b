import type { Handlers, Request } from '../../app/bridge.ts';
import { Failure } from '../../app/failure.ts';
import type { TerminalInfo } from '../../app/terminal.ts';
import type { RunningList } from '../session/running.ts';
import type { Sessions } from '../session/sessions.ts';
import { newId } from '../store/ids.ts';
import type { SessionStore } from '../store/session-store.ts';
import { Terminal, type TerminalParts } from './terminal.ts';

interface Parts extends TerminalParts {
  readonly sessionStore: SessionStore;
  readonly sessions: Sessions;
  readonly running: RunningList;
}

/** The open terminals. They live in main, so they survive switching sessions and reloading the window. */
export class Terminals {
  private readonly byId = new Map<string, Terminal>();

  constructor(private readonly parts: Parts) {}

  calls(): Handlers<'terminals'> {
    return {
      'terminals.list': () => this.list(),
      'terminals.open': (request) => this.open(request),
      'terminals.attach': ({ id }) => this.require(id).output.attach(),
      // These two can arrive just after the terminal was closed.
      'terminals.acknowledge': ({ id, length }) => this.byId.get(id)?.output.acknowledge(length),
      'terminals.resize': ({ id, ...size }) => this.byId.get(id)?.resize(size),
      'terminals.write': ({ id, data }) => this.require(id).write(data),
      'terminals.close': async ({ id }) => {
        await this.require(id).stop();
        this.byId.delete(id);
        this.announce();
      },
    };
  }

  /** The page is gone, and will acknowledge nothing more. */
  detachAll(): void {
    for (const terminal of this.byId.values()) terminal.output.detach();
  }

  private async open({ sessionId, cwd: member, ...size }: Request<'terminals.open'>): Promise<TerminalInfo> {
    const { sessionStore, sessions, running } = this.parts;
    const session = sessionStore.require(sessionId);
    const cwd =
      member === undefined || member === session.cwd
        ? session.cwd
        : await sessions.memberAt(session.workspaceId, member);
    const id = newId();
    const terminal = new Terminal({ id, sessionId, cwd }, size, this.parts, (isGone) => {
      running.delete(id);
      if (isGone) this.byId.delete(id);
      this.announce();
    });
    await terminal.start();
    this.byId.set(id, terminal);
    running.set({ id, kind: 'terminal', sessionId, label: cwd, startedAt: Date.now(), stop: () => terminal.stop() });
    this.announce();
    return terminal.info;
  }

  private list(): TerminalInfo[] {
    return [...this.byId.values()]
      .map(({ info }) => info)
      .filter(({ sessionId }) => this.parts.sessionStore.byId.has(sessionId));
  }

  private require(id: string): Terminal {
    const terminal = this.byId.get(id);
    if (!terminal) throw new Failure('not-found', 'failure.noTerminal');
    return terminal;
  }

  private announce(): void {
    this.parts.publish('terminals.changed', this.list());
  }
}
