// Bundles dist/adapter.mjs for Node and dist/suites.mjs for browsers, first installing any missing build tools.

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
  entryPoints: ["src/adapter.ts", "src/suites.ts"],
  outdir: "dist",
  outExtension: { ".js": ".mjs" },
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  sourcemap: true,
  write: false,
});

// Renamed into place, so that a run which is starting the adapter never reads half a bundle.
mkdirSync(join(folder, "dist"), { recursive: true });
for (const { path, contents } of outputFiles) {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, contents);
  renameSync(draft, path);
}
