import { Tooltip } from 'radix-ui';
import type { ReactNode } from 'react';
import type { LoggedEvent } from '../../app/events/events.ts';
import { banyan, t } from '../bridge.ts';
import { useLog } from '../state/transcript/log.ts';
import type { EventOf } from '../state/transcript/rows.ts';

const NEARLY_FULL = 0.8;

const formatCount = new Intl.NumberFormat(banyan.environment.language).format;
const formatPercent = new Intl.NumberFormat(banyan.environment.language, { style: 'percent' }).format;

const hasUsage = (event: LoggedEvent): event is EventOf<'assistant'> => event.type === 'assistant' && !!event.usage;

/** Shows how full the model's context window was at its last response. */
export function ContextUsage(): ReactNode {
  const usage = useLog(({ events }) => events.findLast(hasUsage)?.usage);
  // Some servers report no token counts.
  if (!usage?.inputTokens) return null;
  const { inputTokens, cachedTokens, outputTokens, contextWindow } = usage;
  const used = inputTokens + outputTokens;
  const share = Math.min(1, used / contextWindow);
  return (
    <Tooltip.Provider delayDuration={150}>
      <Tooltip.Root>
        <Tooltip.Trigger
          className="token-use faint"
          aria-label={t('tokens.label', { share: formatPercent(share) })}
          data-nearly-full={share >= NEARLY_FULL}
        >
          <svg viewBox="0 0 14 14" aria-hidden="true">
            <circle cx="7" cy="7" r="5.5" />
            <circle cx="7" cy="7" r="5.5" pathLength="1" strokeDasharray={`${share} 1`} />
          </svg>
          {formatPercent(share)}
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content className="menu token-details" sideOffset={6} collisionPadding={8}>
            <p>{t('tokens.used', { used: formatCount(used), window: formatCount(contextWindow) })}</p>
            <p className="faint">{t('tokens.cached', { share: formatPercent(cachedTokens / inputTokens) })}</p>
            <p className="faint">{t('tokens.compacts')}</p>
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}
