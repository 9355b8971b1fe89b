import type { Database } from './database.ts';

/** A persisted value. `set` throws, and keeps the old value, if the write fails. */
export interface Setting<Value> {
  get(): Value;
  set(value: Value): void;
}

/** A JSON value in the `settings` table. It is read once, and then cached. */
export function storedSetting<Value>(database: Database, name: string, initial: Value): Setting<Value> {
  const [row] = database.all<{ value: string }>('SELECT value FROM settings WHERE name = ?', name);
  let current: Value = row ? JSON.parse(row.value) : initial;
  return {
    get: () => current,
    set(value) {
      database.transaction(() => database.run('REPLACE INTO settings VALUES (?, ?)', name, JSON.stringify(value)));
      current = value;
    },
  };
}
