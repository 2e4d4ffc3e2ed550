// Offers this package's engines to the conformance harness.

import { serve } from "./adapter.mjs";
import * as canonical from "./canonical.js";
import * as rng from "./rng.js";

// To add a suite, write its engine beside rng.ts, then list it here and in conformance.toml.
await serve({ canonical, rng }, { name: "typescript", language: "typescript" });
