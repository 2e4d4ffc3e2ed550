// Offers the JavaScript engines to the conformance harness.

import { serve } from "./adapter.mjs";
import * as meter from "./meter.mjs";
import * as pig from "./pig.mjs";

await serve({ meter, pig });
