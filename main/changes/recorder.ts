import { asFailure, type Failure } from '../../app/failure.ts';
import type { Translate } from '../../app/messages/index.ts';
import { isNetworkPath } from '../../app/paths.ts';
import type { TurnRecorder } from '../agent/agent.ts';
import { absolutePath } from '../agent/toolbox.ts';
import type { SessionLog } from '../session/log.ts';
import { doingsOf, pathsToBeWritten } from './doings.ts';
import type { WorkspaceSnapshots } from './workspace-snapshots.ts';

const TITLE_LENGTH = 80;

interface Recording {
  readonly sessionId: string;
  readonly snapshots: WorkspaceSnapshots;
  /** Gives the failure, if the first snapshot failed. */
  readonly begun: Promise<Failure | undefined>;
}

/** Takes a snapshot at each end of a turn, and says in the log what came of it. */
export class Recorder implements TurnRecorder {
  private readonly recordings = new Map<string, Recording>();

  constructor(
    private readonly snapshotsOf: (sessionId: string) => WorkspaceSnapshots | undefined,
    private readonly directoryOf: (sessionId: string) => string,
    private readonly log: SessionLog,
    private readonly t: Translate,
  ) {}

  begin(sessionId: string, turnId: string): void {
    const snapshots = this.snapshotsOf(sessionId);
    if (!snapshots) return;
    // The message comes just before the turn's own event. A retry has none.
    const request = this.log.page(sessionId, undefined, 2).events.find((event) => event.type === 'user')?.text ?? '';
    const begun = snapshots
      .use(async (store) => {
        await snapshots.capture(store);
        await store.call('begin', turnId, sessionId, request.trim().slice(0, TITLE_LENGTH));
        if (this.recordings.has(turnId))
          snapshots.running.set(turnId, (since) => doingsOf(this.log, sessionId, turnId, since));
      })
      .then(() => undefined, asFailure);
    this.recordings.set(turnId, { sessionId, snapshots, begun });
  }

  async isReady(turnId: string): Promise<void> {
    const recording = this.recordings.get(turnId);
    if (!recording || (await recording.begun)) return;
    await recording.snapshots.membersCaptured;
    // After a failure, an undo names the file as one without a copy.
    await this.coverWrites(recording).catch(console.error);
  }

  async end(sessionId: string, turnId: string, didRunTools: boolean): Promise<void> {
    const recording = this.recordings.get(turnId);
    if (!recording) return;
    this.recordings.delete(turnId);
    const ending = recording.begun.then((failure) => failure ?? this.finish(recording.snapshots, turnId, didRunTools));
    // With nothing to report, the turn need not wait for a first snapshot that may take a while. Its session may be
    // gone by then, so its log is asked no more.
    if (!didRunTools) return void recording.snapshots.running.delete(turnId);
    const outcome = await ending;
    try {
      if (typeof outcome === 'number') {
        if (outcome > 0) this.log.append(sessionId, { type: 'notice', about: 'turn-changed', turnId, count: outcome });
      } else {
        const message = this.t(outcome.key, outcome.values);
        this.log.append(sessionId, { type: 'notice', about: 'turn-unrecorded', turnId, message });
      }
    } catch (error) {
      console.error(error);
    }
  }

  /** What a file tool writes is copied first, even if it is ignored. */
  private async coverWrites({ sessionId, snapshots }: Recording): Promise<void> {
    const paths = pathsToBeWritten(this.log, sessionId)
      .map((path) => absolutePath(this.directoryOf(sessionId), path))
      // A look at a share would send the user's credentials to a server that the model names.
      .filter((path) => !isNetworkPath(path));
    if (paths.length > 0)
      await snapshots.use(async (store) => (await store.call('cover', paths)) && snapshots.capture(store));
  }

  /** Gives the number of files that the turn changed. */
  private async finish(snapshots: WorkspaceSnapshots, turnId: string, didRunTools: boolean): Promise<number | Failure> {
    try {
      const count = await snapshots.use(async (store) => {
        if (didRunTools) await snapshots.capture(store);
        snapshots.running.delete(turnId);
        return store.call('end', turnId, didRunTools);
      });
      snapshots.use((store) => store.call('prune')).catch(console.error);
      return count;
    } catch (error) {
      snapshots.running.delete(turnId);
      const failure = asFailure(error);
      // No reader starts during a quit. The next start ends the turn, as it does after a crash.
      if (failure.key === 'failure.quitting') return 0;
      snapshots.use((store) => store.call('end', turnId, false)).catch(console.error);
      return failure;
    }
  }
}
