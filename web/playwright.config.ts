import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: { launchOptions: { executablePath, args: ["--disable-gpu", "--disable-quic"] } },
});
