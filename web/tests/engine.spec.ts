// WebAssembly has 32-bit words, its own hash order and its own floating-point library. None may reach a certificate.

import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import type { Outcome } from "../src/protocol";
import { claim, PROGRAM, ROOT, test } from "./support";

/** The worker's outcome, with no page in between. */
function audit(page: Page, text: string): Promise<Outcome> {
  return page.evaluate(async (text) => {
    const kept = globalThis as { module?: WebAssembly.Module };
    kept.module ??= await WebAssembly.compile(await (await fetch("engine.wasm")).arrayBuffer());
    const worker = new Worker("worker.js");
    worker.postMessage({ module: kept.module, job: { kind: "audit", file: { name: "audit.toml", text } } });
    return new Promise<Outcome>((resolve) => {
      worker.onmessage = ({ data }) => data.kind !== "progress" && resolve(data);
    }).finally(() => worker.terminate());
  }, text);
}

async function compare(page: Page, cwd: string, label: string, text: string): Promise<void> {
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, "audit.toml"), text);
  const words = ["audit", "audit.toml", "--format", "markdown", "--certificates", "."];
  const markdown = spawnSync(PROGRAM, words, { cwd, encoding: "utf8", maxBuffer: 1 << 28 }).stdout;
  const certificate = readFileSync(join(cwd, "audit.json"), "utf8");
  const outcome = await audit(page, text);
  const report = outcome.kind === "report" ? outcome : undefined;
  expect.soft(report?.certificates[0] ?? outcome, label).toBe(certificate);
  expect.soft(report?.files.markdown, label).toBe(markdown);
}

// ANHOLON_FOLDERS="examples papers" compares every audit file.
for (const folder of (process.env.ANHOLON_FOLDERS ?? "examples papers/lewis-shaltut").split(" ")) {
  test(`${folder} gives the program's bytes`, async ({ page }, { outputDir }) => {
    test.setTimeout(1_800_000);
    const paths = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" });
    const files = paths.filter((path) => path.endsWith(".toml"));
    expect(files).not.toEqual([]);
    for (const path of files) await compare(page, outputDir, path, readFileSync(join(ROOT, folder, path), "utf8"));
  });
}

test("definitions nest a hundred deep", async ({ page }, { outputDir }) => {
  const chain = Array.from({ length: 100 }, (_, k) => `a_${k + 1} = "a_${k} + 1"\n`).join("");
  await compare(page, outputDir, "depth", `symbols.real = ["x"]\n[define]\na_0 = "x"\n${chain}${claim("a_100", "x")}`);
});

test("sizes past 32 bits meet the program's limits", async ({ page }, { outputDir }) => {
  const formulas = [
    "sum(k in 1..4294967298, x)",
    "table(j in 1..65536, k in 1..65537, x)",
    "[x, y][4294967297]",
    "diff(x^3, x, 4294967297)",
    "x^4294967298",
    "sin(4294967298*x)",
    "1e4294967297",
    "size([x, y], 4294967297)",
    "(10^9000*sum(k in 1..200, x^k))*(10^9000*sum(k in 1..200, y^k))",
    `${"sin(".repeat(60)}x${")".repeat(60)}`,
    `${"(1+".repeat(150)}x${")".repeat(150)}`,
  ];
  const claims = formulas.map((formula, k) => claim(formula, "2*x", `${k}`));
  await compare(page, outputDir, "limits", `symbols.real = ["x", "y"]\n${claims.join("")}`);
});
