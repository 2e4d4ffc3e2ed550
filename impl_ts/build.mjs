// Bundles the adapter into dist/adapter.mjs, first installing the build tools if they are missing.

import { execSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL(".", import.meta.url));
if (!existsSync(join(folder, "node_modules", "esbuild"))) {
  execSync("npm ci --include=dev --no-audit --no-fund", { cwd: folder, stdio: "inherit" });
}

const { outputFiles } = await createRequire(import.meta.url)("esbuild").build({
  absWorkingDir: folder,
  entryPoints: ["src/adapter.ts"],
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  write: false,
});

// Renamed into place, so that a run which is starting the adapter never reads half a bundle.
const draft = join(folder, "dist", `adapter.${process.pid}.tmp`);
mkdirSync(join(folder, "dist"), { recursive: true });
writeFileSync(draft, outputFiles[0].contents);
renameSync(draft, join(folder, "dist", "adapter.mjs"));
