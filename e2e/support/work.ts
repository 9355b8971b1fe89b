import { readdirSync, readFileSync } from 'node:fs';
import type { CallInput } from '../../app/bridge.ts';
import type { App } from './app.ts';
import { expect } from './expect.ts';

type Members = (string | CallInput<'workspaces.create'>['members'][number])[];

const asMembers = (members: Members) =>
  members.map((member) => (typeof member === 'string' ? { path: member } : member));

/** Text that stays one word in a shell command. */
export const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** The ids of this machine's processes whose command line holds `text`. */
export function processesWith(text: string) {
  return readdirSync('/proc').filter((name) => {
    try {
      return /^\d+$/.test(name) && readFileSync(`/proc/${name}/cmdline`, 'utf8').includes(text);
    } catch {
      return false;
    }
  });
}

/** Commands that leave three children which outlive a plain kill. Each has `tag` in its command line. */
export function stubbornChildren(tag: string, folder: string) {
  const loop = (name: string) => `while :; do echo x >> ${folder}/${name}; sleep 0.05; done # ${tag}`;
  return [
    `nohup sh -c '${loop('nohup')}' >/dev/null 2>&1 &`,
    `setsid sh -c '${loop('setsid')}' >/dev/null 2>&1 &`,
    `sh -c 'trap "" TERM HUP; ${loop('deaf')}' >/dev/null 2>&1 &`,
    `until [ -s ${folder}/nohup -a -s ${folder}/setsid -a -s ${folder}/deaf ]; do sleep 0.02; done`,
  ].join(' ');
}

/** All of a session's events, and the ids of its calls that do not have exactly one result. */
export async function wholeLog(app: App, id: string) {
  const events = [];
  do events.unshift(...(await app.call('sessions.log', { id, limit: 1000, before: events[0]?.seq })).events);
  while (events[0]?.seq > 1);
  const calls = Map.groupBy(
    events.filter(({ type }) => /^(command|tool|turn)/.test(type)),
    ({ callId }) => callId,
  );
  return { events, unanswered: [...calls].filter(([, both]) => both.length !== 2).map(([callId]) => callId) };
}

/** A terminal, read through the same events as the window reads it. */
export class Shell {
  private count = 0;

  private constructor(
    private readonly app: App,
    readonly id: string,
  ) {}

  static async open(app: App, sessionId: string, cwd?: string) {
    await app.page.evaluate(() => {
      if (window.terminalText) return;
      window.terminalText = {};
      window.banyan.on('terminals.data', ({ id, data, replay }) => {
        window.terminalText[id] = ((replay ? '' : (window.terminalText[id] ?? '')) + data).slice(-2_000_000);
      });
    });
    const { id } = await app.call('terminals.open', { sessionId, cwd });
    await app.call('terminals.attach', { id });
    return new Shell(app, id);
  }

  text(): Promise<string> {
    return this.app.page.evaluate((id) => window.terminalText[id] ?? '', this.id);
  }

  type(data: string) {
    return this.app.call('terminals.write', { id: this.id, data });
  }

  async run(command: string) {
    const number = ++this.count;
    await this.type(`echo "<$((${number}))>"; ${command}; echo "</${number} $?>"\n`);
    const finished = new RegExp(`<${number}>\\r\\n([^]*)</${number} (\\d+)>`);
    await expect.poll(() => this.text(), { intervals: [20], timeout: 30_000 }).toMatch(finished);
    const [, output, exitCode] = finished.exec(await this.text());
    return { output: output.replaceAll('\r', ''), exitCode: Number(exitCode) };
  }
}

/** A workspace with one session, driven through the bridge. */
export class Work {
  private constructor(
    private readonly app: App,
    public workspace,
    readonly session,
  ) {}

  static async create(app: App, members: Members, settings = {}) {
    const workspace = await app.call('workspaces.create', {
      name: 'Skyfall',
      members: asMembers(members),
      ...settings,
    });
    return new Work(app, workspace, await app.call('sessions.create', { workspaceId: workspace.id }));
  }

  /** As the agent. */
  run(command: string) {
    return this.app.call('sessions.run', { id: this.session.id, command });
  }

  /** A whole turn's result. */
  send(text: string, files?: string[]) {
    return this.app.attempt('sessions.send', { id: this.session.id, text, files });
  }

  /** As a person. */
  terminal(cwd?: string) {
    return Shell.open(this.app, this.session.id, cwd);
  }

  async tryCommit(members: Members, settings = {}) {
    const { id, revision } = this.workspace;
    const request = { id, revision, members: asMembers(members), stopRunning: true, ...settings };
    const result = await this.app.attempt('workspaces.commit', request);
    if (result.ok) this.workspace = result.value;
    return result;
  }

  async commit(members: Members, settings = {}) {
    expect(await this.tryCommit(members, settings)).toMatchObject({ ok: true });
  }

  setMode(mode) {
    return this.app.call('sessions.setMode', { id: this.session.id, mode, stopRunning: true });
  }

  withheld() {
    return this.app.call('workspaces.withheld', { id: this.workspace.id });
  }

  async log() {
    return (await this.app.call('sessions.log', { id: this.session.id, limit: 1000 })).events;
  }
}
