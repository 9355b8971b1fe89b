import { stripVTControlCharacters } from 'node:util';
import type { Publish } from '../../app/bridge.ts';
import { requireConsent, type StopRunning } from '../../app/consent.ts';
import { asFailure, Failure } from '../../app/failure.ts';
import type { Translate } from '../../app/messages/index.ts';
import { isWithin } from '../../app/paths.ts';
import type { Session } from '../../app/session.ts';
import { MAX_TERMINAL_WRITE, type TerminalInfo } from '../../app/terminal.ts';
import { isInPlace } from '../disk/read.ts';
import type { Grant } from '../sandbox/grant.ts';
import type { Launch } from '../sandbox/launch.ts';
import { type PtyTree, type Size, startPty } from '../sandbox/pty-tree.ts';
import { findRefusals } from '../sandbox/refusals.ts';
import { terminalShell } from '../sandbox/shells.ts';
import type { Spawner } from '../sandbox/spawner.ts';
import type { Lease } from '../workspace/leases.ts';
import { TerminalOutput } from './output.ts';
import { programsAmong } from './programs.ts';
import { PromptWatch } from './prompt.ts';
import type { SavedTab } from './saved-tabs.ts';

export interface TerminalParts {
  readonly spawner: Spawner;
  /** Starts shells one after another. */
  readonly inTurn: (start: () => Promise<void>) => Promise<void>;
  readonly publish: Publish;
  readonly t: Translate;
}

export interface TerminalListener {
  started(): void;
  printed(): void;
  /** With `isGone`, its session or workspace no longer exists, and the tab goes too. */
  exited(isGone: boolean): void;
}

/** One run of the shell, under one grant. */
interface Shell extends Lease {
  readonly tree: PtyTree;
  readonly prompt: PromptWatch;
  readonly grant: Grant;
  readonly workspaceId: string | null;
}

/**
 * Undoes what a killed full-screen program leaves on: the alternate screen, mouse reports, odd keys, a hidden cursor.
 * Mode 1047 is used for the screen, because 1049 would also move the cursor back over the scrollback.
 */
const RESET_MODES = '\x18\x1b[?1047l\x1b[?1000;1002;1003;1004;1006l\x1b[!p';
/** A complaint that is not in the last lines of a burst is not worth a search through a flood. */
const REFUSAL_WINDOW = 4000;
const REFUSAL_DELAY_MS = 120;

/** A tab. It outlives its shell: when a grant is revoked, a new shell starts under the next one. */
export class Terminal {
  readonly output: TerminalOutput;
  private shell: Shell | undefined;
  /** `dormant`: restored, and not yet shown. `waiting`: its directory is missing. */
  private state: 'dormant' | 'waiting' | 'starting' | 'running' | 'restarting' | 'exited' = 'starting';
  private isStopping = false;
  /** Typed while the first shell, or one that follows an idle shell, was starting. */
  private typedAhead = '';
  /** Set while a restart drops keys, which were meant for the old shell or for a program in it. Settles when it stops. */
  private deafness: PromiseWithResolvers<void> | undefined;
  private unsearched = '';
  private lastDirectory: string;

  constructor(
    private identity: Omit<TerminalInfo, 'state'>,
    private size: Size,
    private readonly parts: TerminalParts,
    private readonly listener: TerminalListener,
  ) {
    this.lastDirectory = identity.cwd;
    this.output = new TerminalOutput({
      send: (data, replay) => parts.publish('terminals.data', { id: identity.id, data, replay }),
      setPaused: (isPaused) => this.shell?.tree.setPaused(isPaused),
    });
  }

  get info(): TerminalInfo {
    return { ...this.identity, state: this.state === 'exited' ? 'exited' : 'running' };
  }

  /** Where its next shell would start: where this one is, if that is in a member. */
  get directory(): string {
    const directory = this.state === 'running' ? this.shell?.tree.currentDirectory() : undefined;
    const isInMember = directory && this.shell?.grant.policy.members.some(({ path }) => isWithin(directory, path));
    return isInMember ? directory : this.lastDirectory;
  }

  /** The names of the programs that run in it. Empty for an idle shell. */
  programs(): readonly string[] {
    return this.shell?.liveWork() ?? [];
  }

  /** Takes up a tab from an earlier run. Its shell starts only when the tab is shown or typed in. */
  restore({ scrollback, directory, hasExited }: SavedTab): void {
    this.output.restore(scrollback);
    this.lastDirectory = directory;
    this.state = hasExited ? 'exited' : 'dormant';
  }

  /** Settles once a shell runs. Throws if its directory is missing, or the sandbox does not start. */
  async start(): Promise<void> {
    const shell = await this.parts.spawner.admit(this.identity.sessionId, (session, spawn) => {
      const previous = this.shell;
      if (previous?.workspaceId && session.workspaceId === null) throw new Failure('not-found', 'failure.noWorkspace');
      if (this.isStopping) return undefined;
      const { cwd } = this.identity;
      const directory = [this.lastDirectory, cwd].find(isInPlace);
      if (!directory) throw new Failure('invalid', 'failure.terminalCwdMissing', { path: cwd });
      this.state = 'starting';
      this.shell = spawn('person', directory, (launch) => this.startShell(session, launch, previous?.grant));
      return this.shell;
    });
    if (!shell) return this.exit(this.parts.t('terminalLine.stopped'));

    const hasStarted = await Promise.race([shell.tree.started.then(() => true), shell.ended.then(() => false)]);
    if (this.state === 'starting' && !this.isStopping) {
      const detail = hasStarted ? '' : stripVTControlCharacters(this.output.text()).trim().split('\n').at(-1);
      if (!hasStarted) throw new Failure('sandbox-failed', 'failure.sandboxStart', { detail });
      this.state = 'running';
      this.listenAgain();
      this.write(this.typedAhead);
      this.typedAhead = '';
    }
    this.listener.started();
    void shell.tree.ended.then((code) => this.afterShell(code));
  }

  write(data: string): void {
    if (this.state === 'exited') throw new Failure('not-found', 'failure.noTerminal');
    this.wake();
    if (this.state === 'running') {
      this.shell?.prompt.typed(data);
      this.shell?.tree.write(data);
    } else if (this.state === 'waiting') {
      if (/[\r\n]/.test(data)) void this.restart();
    } else if (!this.deafness && this.typedAhead.length < MAX_TERMINAL_WRITE) {
      this.typedAhead += data;
    }
  }

  relocate(placeOf: (directory: string) => string): void {
    this.identity = { ...this.identity, cwd: placeOf(this.identity.cwd) };
    this.lastDirectory = placeOf(this.lastDirectory);
    if (this.state === 'waiting') void this.restart();
  }

  resize(size: Size): void {
    this.size = size;
    this.shell?.tree.resize(size);
    this.wake();
  }

  async stop(stopRunning: StopRunning): Promise<void> {
    if (stopRunning !== true) requireConsent(this.programs(), stopRunning);
    this.isStopping = true;
    this.shell?.tree.stop();
    await this.shell?.ended;
  }

  private startShell(session: Session, launch: Launch, previous: Grant | undefined): Shell {
    const { t } = this.parts;
    const { policy } = launch.grant;
    if (previous && previous.policy.mode !== policy.mode)
      this.say(t('terminalLine.mode', { mode: t(`mode.${policy.mode}`) }));
    else if (previous)
      this.say(t(previous.policy.revision === policy.revision ? 'terminalLine.unchanged' : 'terminalLine.commit'));
    if (launch.cwd !== this.lastDirectory)
      this.say(t('terminalLine.cwdMissing', { path: this.lastDirectory, other: launch.cwd }));
    this.lastDirectory = launch.cwd;

    const argv = terminalShell(launch.variables);
    const variables = { ...launch.variables, COLORTERM: 'truecolor', TERM_PROGRAM: 'Banyan' };
    const prompt = new PromptWatch();
    const tree = startPty(launch, argv, variables, this.size, (data) => {
      prompt.printed(data);
      this.receive(data);
    });
    let wasBusy = false;
    const shell: Shell = {
      tree,
      prompt,
      grant: launch.grant,
      workspaceId: session.workspaceId,
      sessionId: session.id,
      isTerminal: true,
      ended: tree.ended,
      liveWork: () => (this.state === 'running' ? this.programsIn(shell, launch.launcher, argv) : []),
      revoke: () => {
        wasBusy = shell.liveWork().length > 0;
        if (this.state === 'running') this.deafness = Promise.withResolvers();
        this.lastDirectory = this.directory;
        this.state = 'restarting';
        tree.stop();
      },
      // Whoever was typing into a program does not know that it has gone until the new shell is there.
      afterChange: () => (wasBusy ? this.deafness?.promise : this.listenAgain()),
    };
    return shell;
  }

  /** In doubt, the shell counts as busy. */
  private programsIn({ tree, prompt }: Shell, launcher: string, argv: readonly string[]): string[] {
    const processes = tree.processes();
    const programs = programsAmong(processes ?? [], launcher, argv);
    // PowerShell runs scripts and cmdlets in its own process, so there an empty list proves nothing.
    const isInDoubt = processes
      ? prompt.state === 'unknown' && process.platform === 'win32'
      : prompt.state !== 'untouched';
    if (programs.length > 0 || !(isInDoubt || prompt.state === 'command')) return programs;
    return [this.parts.t('terminal.unnamedCommand', { path: this.identity.cwd })];
  }

  private listenAgain(): undefined {
    this.deafness?.resolve();
    this.deafness = undefined;
  }

  private async afterShell(code: number): Promise<void> {
    const { t } = this.parts;
    if (this.isStopping) return this.exit(t('terminalLine.stopped'));
    if (this.state !== 'restarting') return this.exit(t('terminalLine.exited', { code }));
    await this.restart();
  }

  private wake(): void {
    if (this.state !== 'dormant') return;
    this.say(this.parts.t('terminalLine.restored'));
    void this.restart();
  }

  private async restart(): Promise<void> {
    this.state = 'restarting';
    try {
      await this.parts.inTurn(() => this.start());
    } catch (error) {
      const { code, key, values } = asFailure(error);
      if (key === 'failure.terminalCwdMissing') this.exit(this.parts.t('terminalLine.waiting', values), 'waiting');
      else this.exit(this.parts.t(key, values), code === 'not-found' ? 'gone' : 'exited');
    }
  }

  /** It has no shell any more. A `waiting` tab gets another once its directory is back, and a `gone` one is removed. */
  private exit(line: string, fate: 'exited' | 'waiting' | 'gone' = 'exited'): void {
    this.state = fate === 'waiting' ? fate : 'exited';
    this.typedAhead = '';
    this.listenAgain();
    this.say(line);
    this.listener.exited(fate === 'gone');
  }

  /** A line from Banyan. It may quote a path, whose control characters must not act on the terminal. */
  private say(line: string): void {
    this.output.push(`${RESET_MODES}\r\n\x1b[2m── ${line.replace(/\p{Cc}/gu, ' ')} ──\x1b[0m\r\n`);
  }

  private receive(data: string): void {
    this.output.push(data);
    this.listener.printed();
    if (this.unsearched === '') setTimeout(() => this.explainRefusal(), REFUSAL_DELAY_MS);
    this.unsearched = (this.unsearched + data).slice(-REFUSAL_WINDOW);
  }

  private explainRefusal(): void {
    const { tree, grant } = this.shell as Shell;
    const [refusal] = findRefusals(this.unsearched, () => [tree.currentDirectory() ?? this.lastDirectory], grant);
    this.unsearched = '';
    if (refusal) this.parts.publish('terminals.refused', { id: this.identity.id, refusal });
  }
}
