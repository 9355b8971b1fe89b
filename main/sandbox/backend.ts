import type { ActorAccess, BackendName, Gap } from '../../app/sandbox.ts';
import type { Variables } from './environment.ts';
import type { Grant } from './grant.ts';
import type { Scratch } from './scratch.ts';

export interface Backend {
  readonly name: BackendName;
  readonly gaps: readonly Gap[];
  /** Whether its gaps weaken write confinement itself, so that it may run only once the user has accepted them. */
  readonly needsConsent: boolean;
  /** Whether it can take a subtree out of a writable root. */
  readonly canExclude: boolean;
  /** What a grant without the network can still reach. */
  readonly offline: ActorAccess['network'];
  /** Where the scratch folders appear to a confined process. */
  scratchInside(scratch: Scratch): Scratch;
  /** What a confined process is told of the places that this backend moves or closes. */
  variablesInside(variables: Variables): Variables;
  /**
   * The launcher's arguments that run `innermost` under a grant. `innermost` is itself launcher arguments, ending in
   * `--` and the command. Paths stay whole arguments, so no name can be read as an option.
   */
  confine(grant: Grant, variables: Variables, innermost: readonly string[]): string[];
}
