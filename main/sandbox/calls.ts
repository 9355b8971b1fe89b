import type { Handlers } from '../../app/bridge.ts';
import type { BackendSelection } from './selection.ts';

export function sandboxCalls(selection: BackendSelection): Handlers<'sandbox'> {
  return {
    'sandbox.status': () => selection.status(),
    'sandbox.recheck': async () => {
      await selection.check();
      return selection.status();
    },
    'sandbox.acceptGaps': async () => {
      await selection.settled();
      selection.acceptGaps();
      return selection.status();
    },
  };
}
