/**
 * Messages by key, each in English and then in Simplified Chinese. `{{name}}` is a placeholder. A message with plural
 * forms is two entries, ending in `_one` and `_other`; callers pass the key without the suffix, and a `count`.
 *
 * Scripts find controls by a part of their English name. So no other button's name may contain "New workspace",
 * "New session" or "New terminal", and no other text box's name may contain "Message" or "Name".
 */
export type Catalogue = Readonly<Record<string, readonly [english: string, chinese: string]>>;
