import type { Publish, Request } from '../../app/bridge.ts';
import { Failure } from '../../app/failure.ts';
import { type ModelChoice, type ModelSettings, modelOf, PROVIDER_DEFAULTS, type Provider } from '../../app/models.ts';
import { newId } from '../store/ids.ts';
import type { Setting } from '../store/setting.ts';

/** The system's key store. */
export interface KeyVault {
  isReal(): boolean;
  seal(key: string): string;
  /** Undefined if the key store that sealed it is gone. */
  open(sealed: string): string | undefined;
}

export interface StoredProvider extends Omit<Provider, 'hasKey' | 'isFromEnvironment'> {
  readonly sealedKey?: string;
}

/** All that a request needs. It stays in main. */
export interface Connection extends Pick<Provider, 'kind' | 'name' | 'baseUrl'> {
  readonly apiKey: string;
}

export interface Model extends Connection {
  readonly providerId: string;
  readonly model: string;
  readonly contextWindow: number;
}

const ENVIRONMENT_ID = 'environment';

/** People paste the address of an endpoint as often as that of the API. */
function baseUrlFrom(address: string): string {
  const url = URL.parse(address.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Failure('invalid', 'failure.badAddress', { address: address.replace(/\/\/.*@/, '//') });
  }
  return url.origin + url.pathname.replace(/(\/(chat\/completions|messages|responses|models))?\/*$/, '');
}

function keyFrom(typed: string): string {
  const key = typed
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^Bearer\s+/i, '');
  if (!/^[!-~]*$/.test(key)) throw new Failure('invalid', 'failure.badKey');
  return key;
}

/** The providers that the user has connected, and their keys. */
export class Providers {
  /** By provider id. Where there is no real key store, this is the only copy. */
  private readonly keys = new Map<string, string>();
  private readonly fromEnvironment: StoredProvider[] = [];
  private isPreferenceFresh = false;

  constructor(
    private readonly stored: Setting<readonly StoredProvider[]>,
    private readonly preference: Setting<ModelChoice | null>,
    private readonly vault: KeyVault,
    private readonly publish: Publish,
    { BANYAN_BASE_URL: baseUrl, BANYAN_MODEL: model, BANYAN_API_KEY: key = '' }: NodeJS.ProcessEnv,
  ) {
    if (!baseUrl || !model) return;
    const { contextWindow } = PROVIDER_DEFAULTS.compatible;
    const name = URL.parse(baseUrl)?.host ?? baseUrl;
    this.fromEnvironment.push({
      id: ENVIRONMENT_ID,
      kind: 'compatible',
      name,
      baseUrl,
      contextWindow,
      models: [model],
    });
    this.keys.set(ENVIRONMENT_ID, key);
  }

  settings(): ModelSettings {
    const providers = this.all().map(({ sealedKey, ...provider }) => ({
      ...provider,
      hasKey: Boolean(sealedKey || this.keys.get(provider.id)),
      isFromEnvironment: provider.id === ENVIRONMENT_ID,
    }));
    const [first] = providers;
    // The variables were set for this run, so they outrank a choice from an earlier one.
    const chosen = first?.isFromEnvironment && !this.isPreferenceFresh ? null : this.preference.get();
    const fallback = first?.models[0] ? { providerId: first.id, model: first.models[0] } : null;
    const preferred = providers.some(({ id, models }) => id === chosen?.providerId && models.includes(chosen.model))
      ? chosen
      : fallback;
    return { providers, preferred, keysPersist: this.vault.isReal() };
  }

  modelFor(own: ModelChoice | null): Model {
    const choice = modelOf(own, this.settings());
    if (!choice) throw new Failure('no-model', 'failure.noModel');
    const provider = this.require(choice.providerId);
    return {
      ...this.connectionTo(provider),
      name: provider.name,
      ...choice,
      contextWindow: provider.contextWindow,
    };
  }

  /** A stored key goes only to the address that it was entered for. */
  connectionTo({ id, kind, baseUrl: address, apiKey }: Request<'models.probe'>): Connection {
    const baseUrl = baseUrlFrom(address);
    const known = id === undefined ? undefined : this.require(id);
    const storedKey = (): string =>
      known && URL.parse(known.baseUrl)?.origin === new URL(baseUrl).origin
        ? (this.keys.get(known.id) ?? (known.sealedKey && this.vault.open(known.sealedKey)) ?? '')
        : '';
    return {
      kind,
      baseUrl,
      name: PROVIDER_DEFAULTS[kind].name || new URL(baseUrl).host,
      apiKey: keyFrom(apiKey ?? storedKey()),
    };
  }

  save(request: Request<'models.save'>): void {
    if (request.id === ENVIRONMENT_ID) throw new Failure('invalid', 'failure.noProvider');
    const { apiKey, name, ...connection } = this.connectionTo(request);
    const { id = newId(), models, contextWindow } = request;
    const sealedKey = apiKey && this.vault.isReal() ? this.vault.seal(apiKey) : undefined;
    const provider: StoredProvider = {
      ...connection,
      id,
      name: request.name || name,
      models,
      contextWindow,
      sealedKey,
    };
    this.stored.set([...new Map(this.stored.get().map((old) => [old.id, old])).set(id, provider).values()]);
    this.keys.set(id, apiKey);
    this.publish('models.changed', this.settings());
  }

  remove(id: string): void {
    this.stored.set(this.stored.get().filter((provider) => provider.id !== id));
    if (id !== ENVIRONMENT_ID) this.keys.delete(id);
    this.publish('models.changed', this.settings());
  }

  prefer(choice: ModelChoice): void {
    this.require(choice.providerId);
    this.preference.set(choice);
    this.isPreferenceFresh = true;
    this.publish('models.changed', this.settings());
  }

  private all(): StoredProvider[] {
    return [...this.fromEnvironment, ...this.stored.get()];
  }

  private require(id: string): StoredProvider {
    const provider = this.all().find((candidate) => candidate.id === id);
    if (!provider) throw new Failure('not-found', 'failure.noProvider');
    return provider;
  }
}
