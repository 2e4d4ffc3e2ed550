// node main.mjs FAULT|none [--no-moves]: the reference, or a port with one of the faults in faults.json.
import { serve } from "./adapter.mjs";
import { make } from "./game.mjs";

const { moves, ...engine } = make(process.argv[2]);
const offered = process.argv.includes("--no-moves") ? {} : { moves };
await serve({ armada: { ...engine, ...offered } });
