import type { Handlers } from '../../app/bridge.ts';
import type { StoreNotices } from '../store/notices.ts';

export function storeCalls(notices: StoreNotices): Handlers<'store'> {
  return {
    'store.notice': () => notices.current(),
    'store.dismissNotice': () => notices.dismiss(),
  };
}
