// Offers the engines to the harness. This is the only file that needs Node.

import { serve } from "../../conformance/adapter.mjs";
import engines, { refusal } from "./suites.ts";

await serve(engines, { name: "impl_ts", language: "typescript", version: "0.1.0", refusal });
