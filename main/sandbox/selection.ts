import type { Publish } from '../../app/bridge.ts';
import { Failure } from '../../app/failure.ts';
import type { Translate } from '../../app/messages/index.ts';
import type { BackendFault, SandboxStatus } from '../../app/sandbox.ts';
import type { Setting } from '../store/setting.ts';
import type { Backend } from './backend.ts';
import type { SelfTestResult } from './self-test.ts';

interface Parts {
  readonly candidates: () => Promise<(Backend | BackendFault)[]>;
  readonly test: (backend: Backend) => Promise<SelfTestResult>;
  /** Entries are `backend:gap`, so a gap that appears later, on an older kernel say, is asked about again. */
  readonly acceptedGaps: Setting<readonly string[]>;
  readonly publish: Publish;
  readonly t: Translate;
}

const gapKeys = ({ name, gaps }: Backend): string[] => gaps.map((gap) => `${name}:${gap}`);

/** Chooses the best backend that proves itself on this machine. With none, confined work is refused. */
export class BackendSelection {
  private chosen: { readonly backend?: Backend; readonly faults: readonly BackendFault[] } | undefined;
  private checking: Promise<void> | undefined;

  constructor(private readonly parts: Parts) {}

  get backend(): Backend | undefined {
    return this.chosen?.backend;
  }

  status(): SandboxStatus {
    if (!this.chosen) return { state: 'checking' };
    const { backend, faults } = this.chosen;
    if (!backend) return { state: 'unavailable', faults };
    return {
      state: this.isAccepted(backend) ? 'ready' : 'needs-consent',
      backend: backend.name,
      gaps: backend.gaps,
      faults,
    };
  }

  settled(): Promise<void> {
    return this.checking ?? this.check();
  }

  check(): Promise<void> {
    this.checking = this.choose().then((chosen) => {
      this.chosen = chosen;
      this.parts.publish('sandbox.changed', this.status());
    });
    return this.checking;
  }

  acceptGaps(): void {
    const { acceptedGaps, publish } = this.parts;
    if (this.backend) acceptedGaps.set([...new Set([...acceptedGaps.get(), ...gapKeys(this.backend)])]);
    publish('sandbox.changed', this.status());
  }

  require(): Backend {
    if (this.backend && this.isAccepted(this.backend)) return this.backend;
    const detail = this.chosen?.faults.map(({ cause, remedy }) => `${cause} ${remedy}`).join(' ');
    throw new Failure('no-sandbox', this.backend ? 'failure.needsConsent' : 'failure.noSandbox', {
      detail,
      backend: this.backend && this.parts.t(`backend.${this.backend.name}`),
    });
  }

  private isAccepted(backend: Backend): boolean {
    return !backend.needsConsent || gapKeys(backend).every((key) => this.parts.acceptedGaps.get().includes(key));
  }

  private async choose(): Promise<{ backend?: Backend; faults: BackendFault[] }> {
    const faults: BackendFault[] = [];
    for (const candidate of await this.parts.candidates()) {
      if ('cause' in candidate) {
        faults.push(candidate);
        continue;
      }
      const result = await this.parts
        .test(candidate)
        .catch((error): SelfTestResult => ({ verdict: 'did-not-start', detail: String(error) }));
      if (result.verdict === 'passed') return { backend: candidate, faults };
      faults.push(
        this.faultOf(
          candidate,
          result.verdict === 'did-not-start' ? result.detail : this.parts.t(`selfTest.${result.verdict}`),
        ),
      );
    }
    return { faults };
  }

  private faultOf({ name }: Backend, detail: string): BackendFault {
    const isForbidden = name === 'bubblewrap' && /namespace|[ug]id map|RTM_NEWADDR/i.test(detail);
    const key = isForbidden ? 'fault.namespaces' : 'fault.selfTest';
    const values = { backend: this.parts.t(`backend.${name}`), detail };
    return { backend: name, cause: this.parts.t(key, values), remedy: this.parts.t(`${key}.remedy`, values) };
  }
}
