import { Eye, type LucideIcon, ShieldCheck, ShieldOff } from 'lucide-react';
import type { Mode } from '../../app/session.ts';

export const MODE_ICONS: Readonly<Record<Mode, LucideIcon>> = {
  'read-only': Eye,
  'workspace-write': ShieldCheck,
  'full-access': ShieldOff,
};
