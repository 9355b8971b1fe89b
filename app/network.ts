// The network policy of a workspace, and every question that other code asks about it.

/** What the agent and `!` commands may reach on the network. Terminals always have the whole network. */
export type NetworkPolicy = { readonly kind: 'off' } | { readonly kind: 'on' };

export const NETWORK_OFF: NetworkPolicy = { kind: 'off' };
export const NETWORK_ON: NetworkPolicy = { kind: 'on' };

/** The fields that hold a network policy in a stored workspace and on the bridge. */
export interface StoredNetwork {
  readonly network: boolean;
}

/** The policy that stored fields describe. A request that omits the fields gets `fallback`. */
export function networkPolicyOf({ network }: Partial<StoredNetwork>, fallback = NETWORK_OFF): NetworkPolicy {
  if (network === undefined) return fallback;
  return network ? NETWORK_ON : NETWORK_OFF;
}

export function toStoredNetwork(policy: NetworkPolicy): StoredNetwork {
  switch (policy.kind) {
    case 'off':
      return { network: false };
    case 'on':
      return { network: true };
  }
}

/** Whether a process may connect to any host directly, so that a backend does not restrict its network. */
export function isNetworkOpen(policy: NetworkPolicy): boolean {
  switch (policy.kind) {
    case 'off':
      return false;
    case 'on':
      return true;
  }
}

export function sameNetwork(a: NetworkPolicy, b: NetworkPolicy): boolean {
  return a.kind === b.kind;
}

/** Whether a change of policy must end the agent's processes. A running sandbox cannot have its network opened or closed. */
export function networkNeedsRestart(before: NetworkPolicy, after: NetworkPolicy): boolean {
  return isNetworkOpen(before) !== isNetworkOpen(after);
}

/** What a process can really reach, given its policy and its backend. `loopback` means servers on 127.0.0.1 only. */
export type NetworkAccess = 'on' | 'loopback' | 'off';

/** The access that a policy gives on a backend. `whenOff` is what that backend leaves reachable with the network off. */
export function networkAccessOf(policy: NetworkPolicy, whenOff: NetworkAccess): NetworkAccess {
  switch (policy.kind) {
    case 'off':
      return whenOff;
    case 'on':
      return 'on';
  }
}

/**
 * The workspace editor's message keys for each policy. `change` describes a switch to the policy. `digest` is shown in
 * the summary line of the sandbox settings while they are collapsed.
 */
export const NETWORK_MESSAGES = {
  off: { change: 'change.networkOff', digest: undefined },
  on: { change: 'change.networkOn', digest: 'editor.networkOn' },
} as const satisfies Record<NetworkPolicy['kind'], { change: string; digest: string | undefined }>;
