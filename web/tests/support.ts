// The built page on a plain file server, and the program that it must agree with.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";

export const ROOT = join(import.meta.dirname, "../..");
export const PROGRAM = process.env.ANHOLON ?? join(ROOT, "target/debug/anholon");

// It does not know .wasm, and serves the page from a subfolder.
const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export const test = base.extend<object, { site: string }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = createServer(({ url = "" }, response) => {
        readFile(join(ROOT, "web", url)).then(
          (bytes) => response.writeHead(200, { "content-type": TYPES[extname(url)] ?? "text/plain" }).end(bytes),
          () => response.writeHead(404).end(),
        );
      });
      await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
      await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/dist/`);
      server.close();
    },
    { scope: "worker" },
  ],
  // Every test also checks that the page asks only for its own files, sends nothing, and throws nothing.
  page: async ({ page, context, site }, use) => {
    const faults: string[] = [];
    context.on("request", (request) => {
      const isOwn = request.url().startsWith(site) && /^[\w.-]+$/.test(request.url().slice(site.length));
      if (!isOwn || request.method() !== "GET") faults.push(`${request.method()} ${request.url()}`);
    });
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    await page.goto(`${site}index.html`);
    await expect(page.locator("#status")).toHaveText("1 verified, 1 refuted");
    await use(page);
    expect(faults).toEqual([]);
  },
});

export function claim(quantity: string, printed: string, id = "a"): string {
  return `\n[[claim]]\nid = '${id}'\nquantity = '${quantity}'\nprinted = '${printed}'\n`;
}

export async function replaceText(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Audit file" }).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** Drops files on the editor, which would paste them if the page did not take them first. */
export async function drop(page: Page, files: Record<string, string | Uint8Array>): Promise<void> {
  const contents = Object.entries(files).map(([name, content]) => ({ name, bytes: [...Buffer.from(content)] }));
  const dataTransfer = await page.evaluateHandle((given) => {
    const transfer = new DataTransfer();
    for (const { name, bytes } of given) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, contents);
  await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
}

export async function download(page: Page, label: string): Promise<{ name: string; text: string; bytes: Buffer }> {
  await page.getByRole("button", { name: "Download" }).click();
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: label }).click()]);
  const bytes = await readFile(await file.path());
  return { name: file.suggestedFilename(), text: bytes.toString(), bytes };
}
