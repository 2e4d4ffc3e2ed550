import { serve } from "./adapter.mjs";
import engines from "./suites.mjs";

await serve(engines);
