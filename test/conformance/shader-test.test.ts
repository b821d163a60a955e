import { describe, expect, test } from "vitest";
import { runners } from "../../conformance/suites/shader-tests.ts";

const file = (shaders: string, commands: string) => `[require]\nGLSL >= 1.10\n\n${shaders}\n[test]\n${commands}\n`;

const tinted = `[vertex shader passthrough]

[fragment shader]
uniform vec4 tint;
vec4 halved(vec4 color);
void main() { gl_FragColor = halved(tint); }

[fragment shader]
vec4 halved(vec4 color) { return color / 2.0; }
`;

const lowerLeft = `clear color 0 0 1 1
clear
uniform vec4 tint 2 0 0 2 # red
draw rect ortho 0 0 10 20`;

describe.each(["webgpu", "webgl2"] as const)("piglit's runner on %s", (api) => {
  const run = async (shaders: string, commands: string) => (await runners[api]()).run(file(shaders, commands));

  test("passes a file whose probes match", async () => {
    const probes =
      "probe rect rgba (0, 0, 10, 20) (1, 0, 0, 1)\nprobe rgb 10 0 0 0 1\nrelative probe rgb (0, 1) (0, 0, 1)";
    expect(await run(tinted, `${lowerLeft}\n${probes}`)).toEqual({ status: "pass" });
  });

  test("fails a file with one wrong pixel", async () => {
    expect(await run(tinted, `${lowerLeft}\nprobe rect rgba (0, 0, 1, 21) (1, 0, 0, 1)`)).toMatchObject({
      status: "fail",
      detail: "(0, 20) is 0 0 1 1, not 1 0 0 1",
    });
  });

  test("draws a textured rectangle with no vertex stage", async () => {
    const shader =
      "[fragment shader]\nuniform sampler2D s;\nvoid main() { gl_FragColor = texture2D(s, gl_TexCoord[0].xy); }";
    const commands = `texture rgbw 1 (8, 8)\nuniform int s 1\ndraw rect tex -1 -1 2 2 0 0 1 1
      relative probe rgb (0.75, 0.25) (0, 1, 0)\nrelative probe rgb (0.25, 0.75) (0, 0, 1)`;
    expect(await run(shader, commands)).toEqual({ status: "pass" });
  });

  test("holds a file to its link expectation", async () => {
    const unlinkable = "[fragment shader]\nvec4 missing();\nvoid main() { gl_FragColor = missing(); }";
    expect(await run(unlinkable, "link error")).toMatchObject({ status: "pass" });
    expect(await run(unlinkable, "link success")).toMatchObject({ status: "fail" });
    expect(await run(tinted, "link error")).toMatchObject({ status: "fail" });
  });

  test("fails on a command that it does not know", async () => {
    expect(await run(tinted, "polygon mode GL_FRONT GL_LINE")).toMatchObject({ status: "fail" });
  });
});
