import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";
import { chromium, type Browser, type Page } from "playwright-core";
import { sourceAliases } from "./aliases.ts";
import { chromiumPath } from "./chromium.ts";
import { shared } from "./lifetime.ts";

const offline = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const swiftShader = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

const renderers = {
  /** WebGL2 and WebGPU. */
  swiftshader: [
    ...swiftShader,
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
  ],
  /** WebGL2 only, with dual-source blending. */
  llvmpipe: ["--use-angle=gl-egl", "--ignore-gpu-blocklist"],
  /** WebGL2 only, on the driver that VK_ICD_FILENAMES names. Lavapipe has the extensions that real GPUs have. */
  vulkan: [
    "--use-gl=angle",
    "--use-angle=vulkan",
    "--ignore-gpu-blocklist",
    "--enable-gpu",
    "--disable-vulkan-surface",
  ],
};

export type Renderer = keyof typeof renderers;

export interface PageOptions {
  renderer?: Renderer;
  /** For the bundle of `loadInPage`. */
  plugins?: Plugin[];
}

function sharedBrowser(renderer: Renderer) {
  return shared(
    () => {
      // A browser that sees this variable takes that driver for its own.
      const env = renderer === "vulkan" ? process.env : { ...process.env, VK_ICD_FILENAMES: undefined };
      return chromium.launch({ executablePath: chromiumPath(), args: [...offline, ...renderers[renderer]], env });
    },
    (browser) => browser.close(),
  );
}

const browsers = {
  swiftshader: sharedBrowser("swiftshader"),
  llvmpipe: sharedBrowser("llvmpipe"),
  vulkan: sharedBrowser("vulkan"),
};

/** The shared Chromium. */
export function getBrowser({ renderer = "swiftshader" }: PageOptions = {}): Promise<Browser> {
  return browsers[renderer]();
}

const bundles = new Map<string, string>();

/** Serves the bundles, and a blank page at any other path. WebGPU needs a secure origin, which loopback is. */
const getServer = shared(
  () => {
    const server = createServer((request, response) => {
      const bundle = bundles.get(request.url ?? "");
      response.setHeader("content-type", `${bundle ? "text/javascript" : "text/html"}; charset=utf-8`);
      // An isolated page has a clock fine enough for the benchmarks.
      response.setHeader("cross-origin-opener-policy", "same-origin");
      response.setHeader("cross-origin-embedder-policy", "require-corp");
      response.end(bundle ?? "<!doctype html><body></body>");
    });
    return new Promise<Server>((resolve) => server.listen(0, "127.0.0.1", () => resolve(server)));
  },
  (server) => server.close().closeAllConnections(),
);

/** A new blank page on loopback. */
export async function openPage(options?: PageOptions): Promise<Page> {
  const [browser, server] = await Promise.all([getBrowser(options), getServer()]);
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  return page;
}

/** A module's functions as Node calls them. Arguments and results may be JSON values and typed arrays. */
export type Remote<Module> = {
  [Name in keyof Module]: Module[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
} & { page: Page };

/** Bundles a TypeScript module, in which `unfixed` is the source, and loads it in a new page. */
export async function loadInPage<Module>(file: URL | string, options?: PageOptions): Promise<Remote<Module>> {
  const entryPoints = [file instanceof URL ? fileURLToPath(file) : file];
  const [page, bundle] = await Promise.all([
    openPage(options),
    build({
      entryPoints,
      bundle: true,
      write: false,
      format: "esm",
      target: "es2022",
      alias: sourceAliases,
      plugins: options?.plugins,
    }),
  ]);
  const path = `/module${bundles.size}.js`;
  bundles.set(path, bundle.outputFiles[0].text);

  // As text, because the test runner rewrites `import()` in functions.
  const module = await page.evaluateHandle<Record<string, (...args: unknown[]) => unknown>>(`import("${path}")`);
  const names = await module.evaluate((exports) => Object.keys(exports));
  const call = (name: string, args: unknown[]) =>
    module.evaluate((exports, [name, args]) => exports[name](...args), [name, args] as const);
  const functions = names.map((name) => [name, (...args: unknown[]) => call(name, args)]);
  return { ...Object.fromEntries(functions), page };
}
