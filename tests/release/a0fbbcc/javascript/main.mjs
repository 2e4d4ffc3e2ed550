// Offers the JavaScript engines to the conformance harness.

import { serve } from "./adapter.mjs";
import * as pig from "./pig.mjs";

await serve({ pig });
