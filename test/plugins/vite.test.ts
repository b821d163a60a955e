// The plugin in Vite's development server. test/package/install.test.ts runs it in a build.
import { symlinkSync } from "node:fs";
import { createServer } from "vite";
import { expect, it, onTestFinished } from "vitest";
import { unfixed } from "../../src/plugins/vite/index.ts";
import { folderWith } from "../cli/run.ts";

const vertex = "varying vec2 uv; void main() { uv = vec2(0.625); gl_Position = gl_Vertex; }";
const fragment = "varying vec2 uv; void main() { gl_FragColor = vec4(uv, 0, 1); }";

/** Serves the folder `app` of these files. */
async function serve(files: Record<string, string>) {
  const { path } = folderWith({ "app/package.json": "{}", ...files });
  const server = await createServer({
    root: `${path}/app`,
    configFile: false,
    logLevel: "silent",
    plugins: [unfixed()],
    server: { host: "127.0.0.1", port: 0, ws: false, watch: null },
  });
  await server.listen();
  onTestFinished(() => server.close());
  async function get(url: string) {
    const response = await fetch(`http://127.0.0.1:${server.httpServer.address().port}${url}`);
    return { status: response.status, text: await response.text() };
  }
  return { path, get, server };
}

it("answers for a file that server.fs withholds as ?raw does, however it is named", async () => {
  const { path, get, server } = await serve({
    "app/a.frag": fragment,
    "app/env.frag": '#include ".env"',
    "app/guessed.glsl": '#include "../outside.txt"',
    "app/.env": "WITHHELD=1",
    "outside.txt": "WITHHELD",
    "outside.frag": fragment,
  });
  symlinkSync("../outside.txt", `${path}/app/link.vert`);
  symlinkSync("..", `${path}/app/up`);
  expect((await get("/.env?import&raw")).status).toBe(403);
  for (const url of [
    "/.env?",
    `/@fs${path}/outside.txt?`,
    `/@fs${path}/outside.frag?`,
    "/link.vert?",
    "/env.frag?",
    "/guessed.glsl?",
    "/a.frag?vertex=.env&",
    "/a.frag?state=.env&",
    "/a.frag?fragment=../outside.txt&",
    "/a.frag?vertex=link.vert&",
    "/a.frag?vertex=up%2Foutside.txt&",
    `/a.frag?vertex=${path}/app/../outside.txt&`,
  ]) {
    const { status, text } = await get(`${url}import&unfixed`);
    expect([url, status, text.includes("WITHHELD")]).toEqual([url, 403, false]);
  }
  expect((await get("/a.frag?import&unfixed")).status).toBe(200);
  expect((await server.ssrLoadModule(`${path}/outside.frag?unfixed`)).default.fragment.code).toContain("@fragment");
});

it.each(["../../c.vert", "./../.././c.vert", "../../lib//d e.vert"])("finds vertex=%s", async (relative) => {
  const { get } = await serve({
    "app/src/s/a.frag": fragment,
    "app/src/s/main.js": `import shader from "./a.frag?vertex=${relative}&blend=one,one/zero,one&unfixed"; shader;`,
    "app/c.vert": vertex,
    "app/lib/d e.vert": vertex,
  });
  const [, url] = /from "([^"]+)"/.exec((await get("/src/s/main.js")).text);
  const { default: shader } = await import(`data:text/javascript,${encodeURIComponent((await get(url)).text)}`);
  expect([shader.vertex.code.includes("0.625"), shader.targets[0].blend.alpha.srcFactor]).toEqual([true, "zero"]);
});
