import { Switch as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';

export function Switch(props: Primitive.SwitchProps): ReactNode {
  return (
    <Primitive.Root className="switch" {...props}>
      <Primitive.Thumb className="switch-thumb" />
    </Primitive.Root>
  );
}
