// Bundles the sources, the engine in engine/ and the gallery into dist/.

import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { parse } from "smol-toml";

/**
 * @param {string} path
 * @param {string} group
 * @returns {import("./src/files").Example}
 */
function example(path, group) {
  const text = readFileSync(path, "utf8");
  const name = basename(path);
  return { id: path.replace(/^\.\.\//, ""), name, title: String(parse(text).title ?? name), group, text };
}

/**
 * Every audit file under a folder, in a group for each subfolder.
 * @param {string} folder
 * @param {string} label
 */
function examples(folder, label) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".toml"));
  const group = (/** @type {string} */ path) => (dirname(path) === "." ? label : `${label}: ${dirname(path)}`);
  const found = paths.sort().map((path) => example(`${folder}/${path}`, group(path)));
  return found.sort((a, b) => a.group.localeCompare(b.group, "en"));
}

const gallery = [
  example("welcome.toml", "Examples"),
  ...examples("../examples", "Examples"),
  ...examples("../papers", "Papers"),
];

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/main.ts", "src/worker.ts", "src/style.css"],
  outdir: "dist",
  bundle: true,
  minify: true,
  target: "es2022",
  loader: { ".woff2": "file" },
  define: { GALLERY: JSON.stringify(gallery) },
  metafile: true,
});
copyFileSync("src/index.html", "dist/index.html");
copyFileSync("engine/engine_bg.wasm", "dist/engine.wasm");

const inputs = Object.keys(metafile.inputs);
const packages = new Set(inputs.flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const licences = [...packages].sort().map((path) => `${path}\n\n${readFileSync(join(path, "LICENSE"), "utf8")}`);
writeFileSync("dist/licences.txt", [`anholon\n\n${readFileSync("../LICENSE-MIT", "utf8")}`, ...licences].join("\n\n"));

for (const name of readdirSync("dist")) {
  const bytes = readFileSync(join("dist", name));
  const kilobytes = (/** @type {Buffer} */ data) => `${Math.ceil(data.length / 1000)} kB`.padStart(9);
  console.log(`${kilobytes(bytes)} ${kilobytes(gzipSync(bytes))} gzipped  dist/${name}`);
}
