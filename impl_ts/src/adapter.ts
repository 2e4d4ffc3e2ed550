// Offers the engines to the harness. This is the only file that needs Node.

import { serve } from "../../conformance/adapter.mjs";
import * as ashdeck from "./ashdeck.ts";
import * as battle from "./battle/index.ts";
import * as canonical from "./canonical.ts";
import { InvalidInput } from "./errors.ts";
import * as formulas from "./formulas/index.ts";
import * as melds from "./melds/index.ts";
import * as prng from "./prng.ts";
import * as rng from "./rng.ts";

await serve(
  { ashdeck, battle, canonical, formulas, melds, prng, rng },
  { name: "impl_ts", language: "typescript", version: "0.1.0", refusal: InvalidInput },
);
