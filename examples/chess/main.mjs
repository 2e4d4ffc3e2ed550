// node main.mjs RELEASE: that release of chess.js behind an adapter.
import { serve } from "../../conformance/adapter.mjs";
import * as chess from "./engine.mjs";

await serve({ chess });
