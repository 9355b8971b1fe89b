import { MASK } from '../secrets/masks.ts';
import type { ToolUse } from './definitions.ts';

/** In the first three, the tool host puts the real values back. The last is only shown to the user. */
const MAY_HOLD_MASKS = ['content', 'old_text', 'new_text', 'reason'];

/** If a call has a mask in a command, a path or a pattern, the sentence that tells the model why it was not run. */
export function misplacedMaskIn({ input }: ToolUse): string | undefined {
  const [mask] = Object.entries(input).flatMap(([field, value]) =>
    MAY_HOLD_MASKS.includes(field) ? [] : (String(value).match(MASK) ?? []),
  );
  return (
    mask &&
    `Not run: ${mask} is a mask for a secret, and not its value. Have the command take the value from its variable or its file. To change a file that holds it, use edit_file.`
  );
}
