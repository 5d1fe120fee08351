// Bundles the site into the folder that SITE names. `scripts/web` has built the WebAssembly.
// DASHBOARD is the dashboard's address from there, if the pages are to link to one.

import { isUtf8 } from "node:buffer";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { site } from "./server.js";

const web = path.dirname(import.meta.dirname);
const root = path.join(web, "../..");
const DASHBOARD_SCRIPTS = ["elements", "vocabulary", "pictures", "evidence"];
const ENTRIES = [
  "playground.ts",
  "suite.ts",
  "compiler-worker.ts",
  "runner-worker.ts",
  "style.css",
];

/** @param {...string} parts */
const read = (...parts) => fs.readFileSync(path.join(...parts));
/**
 * @param {string} name
 * @param {string | Buffer} contents
 */
const write = (name, contents) => fs.writeFileSync(path.join(site, name), contents);

function suite() {
  const paths = ["shaders", "expected"].flatMap((folder) =>
    fs
      .readdirSync(path.join(root, folder), { recursive: true, encoding: "utf8" })
      .map((name) => `${folder}/${name.replaceAll(path.sep, "/")}`)
      .filter((name) => !name.includes("/.") && fs.statSync(path.join(root, name)).isFile()),
  );
  const files = Object.fromEntries(
    paths.sort().map((name) => {
      const bytes = read(root, name);
      return [name, isUtf8(bytes) ? bytes.toString() : [...bytes]];
    }),
  );
  const hash = createHash("sha256").update(JSON.stringify(files)).update(read(site, "runner.wasm"));
  const git = spawnSync("git", ["rev-parse", "HEAD"], { cwd: root, encoding: "utf8" });
  return {
    commit: git.status === 0 ? git.stdout.trim() : null,
    edition: hash.digest("hex"),
    files,
  };
}

await build({
  entryPoints: ENTRIES.map((name) => path.join(web, "site", name)),
  outdir: site,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".hlsl": "text", ".toml": "text" },
  define: { DASHBOARD: JSON.stringify(process.env.DASHBOARD ?? "") },
});
for (const page of ["index.html", "suite.html"]) write(page, read(web, "site", page));
for (const name of ["compiler", "runner"]) {
  write(`${name}.wasm`, read(web, "generated", `${name}_bg.wasm`));
}
const scripts = DASHBOARD_SCRIPTS.map((name) => read(web, `../src/dashboard/site/${name}.js`));
write("dashboard.js", Buffer.concat(scripts));
write("suite.json", JSON.stringify(suite()));
