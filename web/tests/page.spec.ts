import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { unzipSync } from "fflate";
import { claim, download, drop, PROGRAM, ROOT, replaceText, test } from "./support";

const SYMBOLS = 'symbols.real = ["x", "y", "z", "w"]\n';
const TRUE = SYMBOLS + claim("x + x", "2x");
const LARGE = (k: number): string => claim(`(x+y+z+w+${k})^16*(x+y+z+w)^16`, "x", `${k}`);
const ENDLESS = TRUE + Array.from({ length: 500 }, (_, k) => LARGE(k)).join("");

test("it opens on a verified and a refuted claim, and follows an edit", async ({ page }) => {
  const refuted = page.locator("article.refuted");
  await expect(refuted.locator("mfrac").first()).toBeVisible();
  await expect(refuted).toContainText("0.3333");
  await expect(page.locator("article.verified math").first()).toBeVisible();
  await refuted.getByRole("button", { name: /line/ }).click();
  await page.keyboard.insertText("'\\frac{ma}{J+ma^2}'");
  await expect(page.locator("#status")).toHaveText("2 verified");
});

test("errors are marked at their characters", async ({ page }) => {
  await replaceText(page, `# θ 𝜃 𝜃\n${TRUE}${claim("x + qq", "x", "b")}`);
  await expect(page.locator("#status")).toHaveText("1 verified, 1 invalid");
  await expect(page.locator(".cm-lintRange-warning")).toHaveText("qq");
  await expect(page.locator("article.invalid")).toContainText("qq");
  await replaceText(page, "# 𝜃\n[symbols]\nreel = []\n");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("reel");
  await expect(page.locator("#report")).toContainText("real");
  await page.getByRole("button", { name: "Download" }).click();
  await expect(page.getByRole("button", { name: "Certificate" })).toBeDisabled();
});

test("the text survives a reload and an example, and can be deleted", async ({ page }) => {
  const [editor, menu] = [page.locator(".cm-content"), page.getByRole("combobox")];
  await replaceText(page, TRUE);
  await page.reload();
  await expect(editor).toContainText("x + x");
  await menu.selectOption("examples/identities.toml");
  await editor.pressSequentially("# mine ");
  await page.reload();
  await expect(editor).toContainText("# mine");
  await menu.selectOption("examples/identities.toml");
  await expect(editor).not.toContainText("# mine");
  await menu.selectOption({ label: "welcome.toml" });
  expect((await download(page, "Audit file")).text).toBe(TRUE);
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete" }).click();
  await page.reload();
  await expect(menu.locator('optgroup[label="Your files"] option')).toHaveText(["identities.toml"]);
});

test("two tabs keep each other's edits", async ({ page, context }) => {
  await replaceText(page, TRUE);
  const other = await context.newPage();
  await other.goto(page.url());
  await replaceText(other, `${TRUE}# from the other tab`);
  await expect(page.locator(".cm-content")).toContainText("from the other tab");
});

test("a browser that cannot keep the text says so", async ({ page }) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await replaceText(page, TRUE);
  await expect(page.getByRole("alert")).toContainText("could not keep your text");
  await expect(page.locator("#status")).toHaveText("1 verified");
});

test("the menu has the whole gallery", async ({ page }) => {
  const paths = readdirSync(join(ROOT, "examples"), { recursive: true, encoding: "utf8" });
  const options = page.locator('option[value^="examples/"]');
  await expect(options).toHaveCount(paths.filter((path) => path.endsWith(".toml")).length);
});

test("the disc's downloads have the program's bytes", async ({ page }, { outputDir }) => {
  const cwd = join(ROOT, "papers/dragovic-gajic");
  const program = (format: string): string =>
    spawnSync(PROGRAM, ["audit", "disc.toml", "--format", format, "--certificates", outputDir], {
      cwd,
    }).stdout.toString();
  await page.getByRole("combobox").selectOption("papers/dragovic-gajic/disc.toml");
  await expect(page.locator("#status")).toContainText("verified");
  expect(await download(page, "Erratum .tex")).toMatchObject({ name: "disc-erratum.tex", text: program("latex") });
  expect((await download(page, "Erratum .md")).text).toBe(program("markdown"));
  expect((await download(page, "Report")).text).toBe(program("html"));
  expect((await download(page, "Certificate")).text).toBe(readFileSync(join(outputDir, "disc.json"), "utf8"));
});

test("a dropped certificate is checked, and compared with the file", async ({ page }) => {
  const message = page.locator("#message");
  const { text } = await download(page, "Certificate");
  await drop(page, { "a.json": text });
  await expect(message).toContainText("a.json is accepted: 1 verified, 1 refuted");
  await expect(message).toContainText("is that of welcome.toml");
  await drop(page, { "b.json": text, "mine.toml": TRUE });
  await expect(message).toContainText("is not that of mine.toml");
  await expect(message.locator("pre")).toContainText("connection[2,2,1]");
  await expect(page.locator("#status")).toHaveText("1 verified");
  await drop(page, { "forged.json": text.replace('"-a"', '"a"') });
  await expect(message).toContainText("forged.json is not accepted");
  await drop(page, { "cut.json": text.slice(0, 100) });
  await expect(message).toContainText("not a certificate");
});

test("a file with parts gives an archive of certificates, which can be dropped together", async ({ page }) => {
  await replaceText(page, `${TRUE}[[part]]\n${SYMBOLS}${claim("y", "z", "b").replace("claim", "part.claim")}`);
  await expect(page.locator("article.refuted code")).toHaveText("b");
  const archive = unzipSync((await download(page, "Certificate")).bytes);
  expect(Object.keys(archive)).toEqual(["welcome.json", "welcome.part-2.json"]);
  await drop(page, archive);
  await expect(page.locator("#message h2")).toHaveText([/accepted: 1 verified/, /accepted: 1 refuted/]);
});

test("a dropped paper gives the program's draft", async ({ page, context }, { outputDir }) => {
  const folder = join(outputDir, "source");
  const paper = Buffer.from("Poincar\xe9 \\input{parts/one} \\[ (a + b)^2 = \\sq{a} + \\sq{b} \\]", "latin1");
  const part = "\\newcommand{\\sq}[1]{#1^2} \\[ \\sin 2x = 2\\sin x\\cos x \\]";
  mkdirSync(join(folder, "parts"), { recursive: true });
  writeFileSync(join(folder, "paper.tex"), paper);
  writeFileSync(join(folder, "parts/one.tex"), part);
  const expected = spawnSync(PROGRAM, ["draft", join(folder, "paper.tex")]).stdout.toString();

  await drop(page, { "one.tex": part, "paper.tex": paper });
  await expect(page.locator("#message h2")).toHaveText([/paper.tex: 2 claims/]);
  expect(await download(page, "Audit file")).toMatchObject({ name: "paper.toml", text: expected });
  await expect(page.locator("article.verified")).toHaveCount(1);

  await drop(page, { "prose.tex": "No formula." });
  await expect(page.locator("#message h2")).toHaveText(["No formula was drafted from prose.tex"]);

  const session = await context.newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  }
  await expect(page.locator("#message h2")).toHaveText([/source.paper.tex: 2 claims/]);
  expect((await download(page, "Audit file")).text).toBe(expected);
});

test("a file is opened as it was saved, or refused with the cause", async ({ page }) => {
  await page.locator("#picker").setInputFiles({
    name: "windows.toml",
    mimeType: "text/plain",
    buffer: Buffer.from(`\ufeff${TRUE.replaceAll("\n", "\r\n")}`),
  });
  await expect(page.locator("#status")).toHaveText("1 verified");
  await drop(page, { "wide.toml": Buffer.from(`\ufeff${TRUE}`, "utf16le") });
  await expect(page.locator("#message")).toContainText("UTF-8");
  await drop(page, { "paper.pdf": "%PDF" });
  await expect(page.locator("#message")).toContainText(".tex");
  expect((await download(page, "Audit file")).text).toBe(TRUE);
});

test("long work shows progress, and can be cancelled", async ({ page }) => {
  await drop(page, { "endless.toml": ENDLESS });
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /0\./);
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.locator("#status")).toHaveText("Cancelled");
  await expect.poll(() => page.workers().length).toBe(0);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.locator("#status")).toHaveText("Auditing…");
  await page.keyboard.press("Escape");
  await expect(page.locator("#status")).toHaveText("Cancelled");
  await replaceText(page, TRUE);
  await expect(page.locator("#status")).toHaveText("1 verified");
});

test("a limit or a crash leaves the page and the text intact", async ({ page }) => {
  await replaceText(page, TRUE + claim("(x + 1)^1000000", "x", "b"));
  await expect(page.locator("article.undecided")).toContainText("limit");
  // The engine's next call of its host traps.
  await page.workers()[0]?.evaluate("host.progress = () => { throw new WebAssembly.RuntimeError('unreachable') }; 0");
  await replaceText(page, TRUE);
  await expect(page.locator("#report")).toContainText("The engine stopped");
  await page.getByRole("button", { name: "Audit", exact: true }).click();
  await expect(page.locator("#status")).toHaveText("1 verified");
});

test("users' text stays text", async ({ page }) => {
  const markup = '"><img src=x><b id=made>';
  const keys = `at = '${markup}'\nnote = '${markup}'\n`;
  const text = `title = '${markup}'\nsource = '${markup}'\n${SYMBOLS}${claim("x", "y", markup)}${keys}${claim(markup, "y")}`;
  await drop(page, { [`${markup}.toml`]: text });
  await expect(page.locator("article.refuted header")).toContainText(markup);
  await drop(page, { [`${markup}.json`]: (await download(page, "Certificate")).text });
  await expect(page.locator("#message")).toContainText(`${markup}.json is accepted`);
  await expect(page.locator("img[src=x], #made")).toHaveCount(0);
  await replaceText(page, `'${markup}' = 1`);
  await expect(page.locator("#report pre")).toContainText(markup);
  await expect(page.locator("img[src=x], #made")).toHaveCount(0);
});

test("it works from the keyboard", async ({ page }) => {
  const press = async (...keys: string[]): Promise<void> => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const saved = page.waitForEvent("download");
  await press("Tab", "Tab", "Tab", "Enter", "Tab", "Tab", "Enter");
  expect((await saved).suggestedFilename()).toBe("welcome.json");
  await press("Tab");
  await expect(page.locator(".cm-content")).toBeFocused();
  await press("F8", "F8");
  await expect(page.locator(".cm-tooltip")).toContainText("refuted");
  await press("Tab");
  await expect(page.locator("#run")).toBeFocused();
});

test("it fits a phone, and follows dark mode", async ({ page }) => {
  await page.setViewportSize({ width: 340, height: 640 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.getByRole("combobox").selectOption("papers/dragovic-gajic/disc.toml");
  await expect(page.locator("#status")).toContainText("verified");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(340);
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(21, 24, 30)");
  await expect(page.locator("article").first()).toHaveCSS("color", "rgb(227, 231, 238)");
});
