// Serves a folder to a headless browser on this machine, and waits for the page to post its result.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { openBrowser } from "../support.js";

async function chromium(url) {
  const browser = await openBrowser();
  await (await browser.newPage()).goto(url, { waitUntil: "commit" });
  return () => browser.close();
}

/** Firefox's own requests go to this server as a proxy, and end there. */
export function firefoxSettings(url) {
  const { hostname, port } = new URL(url);
  return {
    "network.proxy.type": 1,
    "network.proxy.http": hostname,
    "network.proxy.http_port": +port,
    "network.proxy.ssl": hostname,
    "network.proxy.ssl_port": +port,
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "network.dns.disablePrefetch": true,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "app.normandy.enabled": false,
    "datareporting.policy.dataSubmissionEnabled": false,
  };
}

async function firefox(url, folder) {
  const profile = fs.mkdtempSync(join(folder, "profile-"));
  const lines = Object.entries(firefoxSettings(url)).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`);
  fs.writeFileSync(join(profile, "user.js"), lines.join("\n"));
  const env = { ...process.env, HOME: profile };
  const child = spawn("firefox-esr", ["--headless", "--no-remote", "--profile", profile, url], {
    env,
    stdio: "ignore",
  });
  await once(child, "spawn");
  const exit = once(child, "exit");
  return () => child.kill() && exit;
}

export const BROWSERS = { chromium, firefox };

/** Loads `main.js`. Gives what it posted, and how many gzipped bytes of script were fetched by then. */
export async function visit(open, folder, policy) {
  let bytes = 0;
  const server = createServer(async (request, response) => {
    const { url } = request;
    if (url === "/result") server.emit("result", JSON.parse(await text(request)));
    if (policy) response.setHeader("content-security-policy", policy);
    if (url === "/")
      return response.setHeader("content-type", "text/html").end('<script type="module" src="main.js"></script>');
    if (!/^\/[\w/-]+\.js$/.test(url)) return response.writeHead(404).end();
    const body = gzipSync(fs.readFileSync(join(folder, url)));
    bytes += body.length;
    response.writeHead(200, { "content-type": "text/javascript; charset=utf-8", "content-encoding": "gzip" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const posted = once(server, "result", { signal: AbortSignal.timeout(120_000) });
  let close;
  try {
    close = await open(`http://127.0.0.1:${server.address().port}/`, folder);
    return { ...(await posted)[0], bytes };
  } finally {
    await close?.();
    server.close().closeAllConnections();
  }
}
