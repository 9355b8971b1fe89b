import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { LoggedEvent } from '../../app/events/events.ts';
import type { MaskedSpan } from '../../app/events/notices.ts';
import { Failure } from '../../app/failure.ts';
import type { SessionLog } from '../session/log.ts';
import type { Setting } from '../store/setting.ts';
import { startThread, type Thread } from '../threads/thread.ts';
import {
  type EventText,
  maskedEvents,
  maskedValues,
  plainText,
  spansIn,
  uncheckedTexts,
  withMasks,
} from './masked-events.ts';
import { maskFor, nameIn } from './masks.ts';
import { type Secret, secretOf, secretsInEnvironment } from './values.ts';
import type { Scanner } from './worker/scanner.ts';

interface Parts {
  readonly log: SessionLog;
  readonly workerScript: string;
  readonly memberPaths: (sessionId: string) => readonly string[];
  readonly userVariables: () => Promise<Readonly<Record<string, string>>>;
  /** The API keys of all model providers. */
  readonly apiKeys: () => readonly string[];
  /** Empty until the first mask is made. */
  readonly salt: Setting<string>;
}

/** How long a `!` command waits for the first look at the members, and a quit for a check that is under way. */
const PATIENCE_MS = 500;

const failureOf = (detail: string): Failure => new Failure('internal', 'failure.masking', { detail });
const patiently = (work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work, setTimeout(PATIENCE_MS, undefined, { ref: false })]);

/** Keeps secrets from the model. A thread finds them, and what it finds is logged, so that it stays masked for good. */
export class Masking {
  private thread: Thread<Scanner> | undefined;
  /** By session, the last of its checks that nobody waits for. They run one after another. */
  private readonly checks = new Map<string, Promise<void>>();
  /** By member path, the first look for its env files. */
  private readonly firstLooks = new Map<string, Promise<unknown>>();
  /** By call id, the `!` commands that are running. */
  private readonly commands = new Map<string, LoggedEvent>();
  private environment: Promise<Secret[]> | undefined;
  private isClosed = false;

  constructor(private readonly parts: Parts) {}

  /**
   * The session's events as the model may see them. Whatever is logged meanwhile is left for the next request.
   * It throws if they could not be checked, so that nothing is sent unchecked.
   */
  async eventsForModel(sessionId: string, events: () => readonly LoggedEvent[]): Promise<LoggedEvent[]> {
    while (this.checks.has(sessionId)) await this.checks.get(sessionId);
    const checked = events();
    await this.check(sessionId, checked, this.providerKeys());
    const notices = events().filter(
      (event) => event.seq > (checked.at(-1)?.seq ?? 0) && event.type === 'notice' && event.about === 'secrets-masked',
    );
    return maskedEvents([...checked, ...notices]).slice(0, checked.length);
  }

  /** For text that leaves Banyan in another way, such as an export. Nothing is logged. */
  async maskText(sessionId: string, text: string): Promise<string> {
    const known = [...secretsMaskedIn(this.parts.log.follow(sessionId)()), ...this.providerKeys()];
    // It may quote env files, so it is read as if it were one.
    return withMasks(text, await this.find(sessionId, [{ seq: 0, field: '', text, source: 'cat .env' }], known));
  }

  /** Awaited before a `!` command, which may print a secret and then remove its file. Each member is waited for once. */
  async firstLook(sessionId: string): Promise<void> {
    const looks = this.parts.memberPaths(sessionId).map((path) => {
      if (!this.firstLooks.has(path))
        this.firstLooks.set(path, patiently(this.scanner().call('find', [path], [], []).catch(console.error)));
      return this.firstLooks.get(path);
    });
    await Promise.all(looks);
  }

  /** Output that no request follows at once is checked as it is logged: by the next message, its env file may be gone. */
  onLogged(sessionId: string, event: LoggedEvent): void {
    if (event.type === 'command') {
      this.commands.set(event.callId, event);
    } else if (event.type === 'command-result') {
      const command = this.commands.get(event.callId);
      this.commands.delete(event.callId);
      if (command && event.output !== '') this.checkLater(sessionId, () => [command, event]);
    } else if (event.type === 'turn-end' && event.outcome !== 'done' && this.thread) {
      this.checkLater(sessionId, this.parts.log.follow(sessionId));
    }
  }

  async close(): Promise<void> {
    await patiently(Promise.all(this.checks.values()));
    this.isClosed = true;
    void this.thread?.stop(failureOf('closed'));
  }

  private providerKeys(): Secret[] {
    return this.parts.apiKeys().map((key) => secretOf('PROVIDER_KEY', key));
  }

  private checkLater(sessionId: string, events: () => readonly LoggedEvent[]): void {
    const check = (this.checks.get(sessionId) ?? Promise.resolve())
      .then(() => this.check(sessionId, events(), []))
      // The session may have been deleted. In any case, the next request checks these events again.
      .catch((error) => void (error instanceof Failure || console.error(error)))
      .finally(() => this.checks.get(sessionId) === check && this.checks.delete(sessionId));
    this.checks.set(sessionId, check);
  }

  private async check(sessionId: string, events: readonly LoggedEvent[], more: readonly Secret[]): Promise<void> {
    const found = await this.find(
      sessionId,
      uncheckedTexts(events),
      [...secretsMaskedIn(events), ...more],
      events.at(-1)?.at,
    );
    const placeOf = ({ seq, field, start, end }: MaskedSpan): string => `${seq} ${field} ${start} ${end}`;
    const logged = new Set(spansIn(events).map(placeOf));
    const spans = found.filter((span) => !logged.has(placeOf(span)));
    const names = [...new Set(spans.flatMap(({ mask }) => nameIn(mask) || []))];
    if (spans.length > 0) this.parts.log.append(sessionId, { type: 'notice', about: 'secrets-masked', names, spans });
  }

  private async find(
    sessionId: string,
    texts: readonly EventText[],
    known: readonly Secret[],
    since?: number,
  ): Promise<MaskedSpan[]> {
    const { memberPaths, userVariables, salt } = this.parts;
    this.environment ??= userVariables().then((user) => [user, process.env].flatMap(secretsInEnvironment));
    const secrets = [...(await this.environment), ...known];
    const found = await this.scanner().call('find', memberPaths(sessionId), secrets, texts, since);
    if (found.some((hits) => hits.length > 0) && salt.get() === '') salt.set(randomUUID());
    return texts.flatMap(({ seq, field, text }, index) =>
      (found[index] ?? []).map(({ start, end, name }) => {
        const mask = name && maskFor(name, plainText(text.slice(start, end)), salt.get());
        return { seq, field, start, end, mask };
      }),
    );
  }

  /** The thread stays once it has started, because it remembers the secrets of env files that have changed or gone. */
  private scanner(): Thread<Scanner> {
    if (this.isClosed) throw failureOf('closed');
    if (!this.thread || this.thread.isClosed) this.thread = startThread(this.parts.workerScript, failureOf);
    return this.thread;
  }
}

/** What was masked once is masked again, even if its file is gone and Banyan has restarted since. */
const secretsMaskedIn = (events: readonly LoggedEvent[]): Secret[] =>
  maskedValues(events).map(({ mask, value }) => secretOf(nameIn(mask), value));
