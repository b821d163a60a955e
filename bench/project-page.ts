// Pages that load the project's own files over HTTP, as a site would serve them.
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { getBrowser } from "../test/support/browser.ts";
import { shared } from "../test/support/lifetime.ts";

const contentTypes = { ".js": "text/javascript", ".wasm": "application/wasm" };

const getServer = shared(
  () => {
    const server = createServer(async (request, response) => {
      const { pathname } = new URL(request.url, "http://localhost");
      const type = contentTypes[extname(pathname)];
      response.setHeader("content-type", type ?? "text/html");
      response.end(type ? await readFile(new URL(`..${pathname}`, import.meta.url)) : "<!doctype html>");
    });
    return new Promise<Server>((resolve) => server.listen(0, "127.0.0.1", () => resolve(server)));
  },
  (server) => server.close().closeAllConnections(),
);

/** Calls a function of a module in `bench/`, in a new page with a process and empty caches of its own. */
export async function callInNewPage(file: string, name: string, argument: unknown) {
  const [browser, server] = await Promise.all([getBrowser(), getServer()]);
  const page = await browser.newPage();
  try {
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    const module = await page.evaluateHandle(`import("/bench/${file}")`);
    return await module.evaluate((exports, [name, argument]) => exports[name as string](argument), [name, argument]);
  } finally {
    await page.close();
  }
}
