import type { Handlers } from '../../app/bridge.ts';
import { Failure } from '../../app/failure.ts';
import type { BackendSelection } from '../sandbox/selection.ts';
import type { AclLedger } from '../sandbox/windows/acl-ledger.ts';
import type { Leases } from '../workspace/leases.ts';

export function sandboxCalls(selection: BackendSelection, ledger: AclLedger, leases: Leases): Handlers<'sandbox'> {
  return {
    'sandbox.status': async () => {
      await selection.settled();
      return selection.status();
    },
    'sandbox.recheck': async () => {
      await selection.check();
      return selection.status();
    },
    'sandbox.acceptGaps': async () => {
      await selection.settled();
      selection.acceptGaps();
      return selection.status();
    },
    'sandbox.folderPermissions': () => ledger.permissions(),
    'sandbox.restorePermissions': async () => {
      // Only idle processes are ended. Stopping terminals would restart them, and they would change the ACLs again.
      await leases.endIdle();
      const failed = await ledger.remove(() => true);
      if (failed.length > 0) throw new Failure('sandbox-failed', 'failure.notRestored', { paths: failed.join(', ') });
    },
  };
}
