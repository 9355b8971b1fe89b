import type { NetworkAccess } from '../../app/network.ts';
import type { BackendName, Gap } from '../../app/sandbox.ts';
import type { Variables } from './environment.ts';
import type { Grant, GrantLimits } from './grant.ts';
import type { Scratch } from './scratch.ts';

export interface Backend extends GrantLimits {
  readonly name: BackendName;
  readonly gaps: readonly Gap[];
  /** Whether its gaps weaken write confinement itself, so that it may run only once the user has accepted them. */
  readonly needsConsent: boolean;
  /** What a grant without the network can still reach. */
  readonly offline: NetworkAccess;
  /** Whether Node, inside, cannot open the pipes that it makes for a child. */
  readonly forbidsNamedPipes?: boolean;
  /** Starts what has to be done to the disk before this grant can be used, if anything has. */
  prepare?(grant: Grant): Promise<unknown> | undefined;
  /** Where the scratch folders appear to a confined process, if not where they are. */
  scratchInside?(scratch: Scratch): Scratch;
  /** What a confined process is told of the places that this backend moves or closes. */
  variablesInside?(variables: Variables): Variables;
  /** The launcher's arguments that run a command under a grant. Paths stay whole arguments, and are never options. */
  confine(grant: Grant, command: ConfinedCommand): string[];
}

export interface ConfinedCommand {
  /** A launcher's arguments, ending in the command. */
  readonly innermost: readonly string[];
  /** The environment that the launcher starts with. */
  readonly env: Variables;
  /** The actor's variables, before `variablesInside`. */
  readonly variables: Variables;
}
