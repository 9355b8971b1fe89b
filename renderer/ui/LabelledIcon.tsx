import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface LabelledIconProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly className?: string;
}

/** An icon that carries meaning by itself, and so has an accessible name and a tooltip. */
export function LabelledIcon({ icon: Icon, label, className = '' }: LabelledIconProps): ReactNode {
  return (
    <span role="img" aria-label={label} title={label} className={`mark ${className}`}>
      <Icon />
    </span>
  );
}
