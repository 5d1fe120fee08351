// Serves the built site to this machine alone, which a browser counts as secure.

import fs from "node:fs";
import http from "node:http";
import path from "node:path";

export const site = process.env.SITE ?? path.join(import.meta.dirname, "../../../target/web/site");

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".wasm": "application/wasm",
};

/**
 * @param {number} port Zero takes any that is free.
 * @param {(name: string, contents: Buffer) => Buffer | string} alter Sees each file that is served.
 */
export async function serve(port = 0, alter = (_, contents) => contents) {
  const server = http.createServer((request, response) => {
    const name = request.url?.split("?")[0]?.slice(1) || "index.html";
    if (!fs.readdirSync(site).includes(name)) return response.writeHead(404).end();
    const type = TYPES[path.extname(name)] ?? "application/octet-stream";
    const contents = alter(name, fs.readFileSync(path.join(site, name)));
    return response.writeHead(200, { "Content-Type": type }).end(contents);
  });
  await new Promise((resolve) => server.listen(port, "127.0.0.1", () => resolve(null)));
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${address.port}/`, close };
}
