// A client that follows a battle from its events alone (RULES.md, "Events"). It knows no definitions.

import { type Event, type State, TABLES, type Table } from "./state.ts";

/** Gives the state after one command's events. Events that were seen already are skipped. */
export function follow(state: State, events: readonly Event[]): State {
  const news = events.filter((event) => event.n >= state.nextEvent);
  if (news.length === 0) return state;
  const after = { ...state, events: news };
  const tables = after as Record<Table, Record<number, object | undefined>>;
  for (const table of TABLES) tables[table] = { ...state[table] };
  for (const { n, time, id, add, set, drop } of news) {
    if (n !== after.nextEvent) throw new RangeError(`event ${after.nextEvent} is missing`);
    Object.assign(after, { time, nextEvent: n + 1 });
    if (add) {
      tables[add][id] = set;
      after.nextId = id + 1;
    } else if (drop) {
      delete tables[drop][id];
    } else if (id === 0) {
      Object.assign(after, set);
    } else if (set) {
      const objects = tables[TABLES.find((table) => id in tables[table]) as Table];
      objects[id] = { ...objects[id], ...set };
    }
  }
  return after;
}
