import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { banyan, t } from '../bridge.ts';
import { IconButton } from './Button.tsx';
import { showErrorToast } from './Toasts.tsx';

interface CopyButtonProps {
  readonly label: string;
  readonly text: string;
  readonly className?: string;
}

export function CopyButton({ label, text, className }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    const result = await banyan.desktop.copy({ text });
    if (result.ok) setCopied(true);
    else showErrorToast(result.message);
  }

  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? t('transcript.copied') : label}
      className={className}
      onClick={copy}
      onPointerLeave={() => setCopied(false)}
      onBlur={() => setCopied(false)}
    />
  );
}
