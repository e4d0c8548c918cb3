// Starts grundy and headless Chromium, and opens the page.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = process.env.GRUNDY ?? path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/grundy");

export function launch() {
  const name = process.env.CHROMIUM || "chromium";
  const folders = [".", ...(process.env.PATH ?? "").split(path.delimiter)];
  const executablePath = folders.map((folder) => path.resolve(folder, name)).find(existsSync);
  assert(executablePath, `${name} was not found; put chromium on PATH, or its path in CHROMIUM`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Starts grundy on a game, and gives its process and the page's address. */
export async function serve(setup) {
  const words = ["play", ...setup.split(" "), "--web", "--json", "--threads", "1"];
  const server = spawn(BINARY, words, { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
  const { url } = await new Promise((resolve, reject) => {
    createInterface(server.stdout).once("line", (line) => resolve(JSON.parse(line)));
    server.once("error", reject).once("exit", (code) => reject(new Error(`grundy exited with ${code}`)));
  });
  return { server, url };
}

/** Runs `visit` on the page of a game, and its server. The page may log no error and ask no other origin. */
export async function withPage(browser, setup, visit, viewport = { width: 1100, height: 900 }) {
  const { server, url } = await serve(setup);
  let page;
  try {
    const faults = [];
    page = await browser.newPage({ viewport });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (!request.url().startsWith(url)) faults.push(request.url());
    });
    await page.goto(url);
    await visit(page, server);
    assert.deepEqual(faults, []);
  } finally {
    await page?.close();
    server.kill();
  }
}

/** Waits until the position after just these moves is shown: with all its values, unless `state` says otherwise. */
export async function reaches(page, moves, state = "done") {
  // `waitForFunction` needs `eval`, which the page's policy forbids.
  const read = () => ({
    moves: [...document.querySelectorAll("#history button:not(.ahead)")].map((button) => button.textContent),
    state: document.body.dataset.state,
  });
  const [wanted, deadline] = [{ moves, state }, Date.now() + 30_000];
  let found;
  while (JSON.stringify((found = await page.evaluate(read))) !== JSON.stringify(wanted) && Date.now() < deadline) {
    await page.waitForTimeout(20);
  }
  assert.deepEqual(found, wanted);
}

/** Clicks where a cell is, on whatever the page has drawn over it. */
export async function clickCell(page, cell) {
  const group = typeof cell === "number" ? page.locator(`[data-cell="${cell}"]`) : cell;
  await group.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await group.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
}

export const chips = (page) => page.locator("#moves .chip").allTextContents();
export const vertex = (page, label) => page.locator("[data-cell]").filter({ has: page.getByText(label, { exact: true }) });
