import type { Database } from './database.ts';

export interface Setting<Value> {
  get(): Value;
  set(value: Value): void;
}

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
