import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

/** Starts the browser that CHROMIUM names, or else the first Chromium on PATH, with no traffic of its own. */
export function launchChromium() {
  const candidates = (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) =>
      ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)),
    );
  const executablePath = process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error("no chromium on PATH; install it, or name a browser in CHROMIUM");
  return chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}
