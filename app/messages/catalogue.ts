/**
 * Each message in English, then in Simplified Chinese. `{{name}}` is a value. A message that depends on `{{count}}` is
 * two entries, ending in `_one` and `_other`, and is asked for without the ending.
 */
export type Catalogue = Readonly<Record<string, readonly [english: string, chinese: string]>>;
