// A visitor's own shaders either draw, or the page says why not.
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { presets } from "../../playground/shaders/presets.ts";
import { expectNear } from "../support/near.ts";
import { act, choose, codeOf, editorText, expectDrawn, field, fill, markedLines, open, page } from "./page.ts";
import { pictureOf, pixelAt, press, textOf } from "./page.ts";
import { RUST, rustPicture, SKY, skyShader } from "./samples.ts";

const firstPage = presets["Blend mode"];

const everySampler = `#version 300 es
precision highp float;
uniform samplerCube cube;
uniform highp sampler3D volume;
uniform highp sampler2DArray layers;
uniform highp usampler2D bytes;
uniform highp sampler2DShadow shadow;
out vec4 result;
void main() {
  vec3 at = vec3(0.5);
  vec4 lit = vec4(texture(shadow, vec3(0.5, 0.5, 0.4)), texture(shadow, at), 0, 1);
  vec4 whole = vec4(texture(bytes, at.xy)) / 255.0;
  vec4 strips[] = vec4[](texture(cube, at), texture(volume, at), texture(layers, at), whole, lit);
  result = strips[int(gl_FragCoord.x) % 5];
}`;

const bothStages = `@vertex fn place(@location(0) position: vec2f) -> @builtin(position) vec4f {
  return vec4f(0.5 * position, 0, 1);
}
@fragment fn paint() -> @location(0) vec4f { return vec4f(0.2, 0.6, 1, 1); }`;

export function shadersTab(api: string) {
  it("draws a picture of its own for each preset", async () => {
    await open({ api, fragment: skyShader });
    const pictures = new Set();
    for (const name of Object.keys(presets)) {
      await choose("#preset", name);
      expect(await textOf("#problem"), name).toBe("");
      expect(await textOf("#notes"), name).not.toContain("Only the backdrop");
      pictures.add(await pictureOf());
    }
    expect(pictures.size).toBe(Object.keys(presets).length);
  });

  it("starts uniforms at white, the identity and their initial values, and has controls for them", async () => {
    const fragment = `#version 120
      uniform vec4 tint; uniform mat4 turn; uniform float gain = 0.4;
      void main() { gl_FragColor = turn * tint * vec4(gain, 1, 1, 1); }`;
    await open({ api, fragment });
    await expectDrawn(api);
    expect(await pixelAt()).toEqual([102, 255, 255, 255]);
    await fill("Adjust tint", "#ff6400");
    await fill("Adjust gain", "0.2");
    expect([await pixelAt(), await field("uniform gain").inputValue()]).toEqual([[51, 100, 0, 255], "0.2"]);
    await fill("uniform turn", "1 2");
    expect(await textOf("#problem")).toContain("turn takes 16 numbers");
  });

  it("gives a shader in Shadertoy's style the time and the sizes", async () => {
    const fragment = `void mainImage(out vec4 color, vec2 at) {
      color = vec4(at.y / iResolution.y, 96.0 / iChannelResolution[1].y, fract(iTime), 0); }`;
    await open({ api, fragment });
    await expectDrawn(api);
    const [top, quarter, time] = await pixelAt(0, 0);
    expect([top, quarter]).toEqual([255, 64]);
    await press("Play");
    await expect.poll(async () => (await pixelAt())[2], { timeout: 60_000 }).not.toBe(time);
    await press("Pause");
  });

  it("shows each slider's value, and changes the picture but not the code, as it says", async () => {
    const settings = { ...presets["Point size"].settings, blend: "none", alphaCompare: "greater", clipPlane: true };
    await open({ api, ...presets["Point size"], settings });
    const code = await codeOf();
    let picture = await pictureOf();
    for (const [name, value] of Object.entries({ alphaReference: 0, pointMin: 0, pointMax: 0, clipOffset: -0.25 })) {
      await act(page.fill(`[name=${name}]`, String(value)));
      expect(await textOf(`[name=${name}] + small`)).toBe(`${value} is a uniform, so the code does not change.`);
      expect(await codeOf(), name).toEqual(code);
      expect(picture === (picture = await pictureOf()), name).toBe(false);
    }
  });

  it("feeds an attribute by what its name suggests, and says when nothing is in view", async () => {
    const vertex = "attribute vec3 a_position; void main() { gl_Position = vec4(0.5 * a_position, 1.0); }";
    await open({ api, vertex, fragment: skyShader, backdrop: rustPicture });
    await expectDrawn(api);
    expect([await pixelAt(100, 100), await pixelAt(90, 90)]).toEqual([SKY, RUST]);
    await choose('[aria-label="attribute a_position"]', "constant");
    expect(await textOf("#notes")).toMatch(/a_position is \(0, 0, 0\) at every vertex.*Only the backdrop shows/);
  });

  it("hands over the vertex shader that it wrote", async () => {
    await open({ api, ...presets["Your own uniforms"], settings: {} });
    const picture = await pictureOf();
    await press("Edit that one");
    await expectDrawn(api);
    expect(await editorText("Vertex shader")).toContain("out vec2 uv;");
    expect((await pictureOf()) === picture).toBe(true);
  });

  it("takes both stages from one module of WGSL", async () => {
    await open({ api, fragment: bothStages, backdrop: rustPicture });
    expect([await pixelAt(100, 100), await pixelAt(90, 90)]).toEqual([SKY, RUST]);
  });

  it("draws the README's sprite, and says what a vertex shader fails to give it", async () => {
    const fragment = readFileSync("examples/sprite.frag", "utf8");
    await open({ api, fragment, image: rustPicture });
    await expectDrawn(api);
    // The lower left vertex has the colour (1, 0.325, 0.325).
    expectNear(await pixelAt(0, 383), [200, 32.5, 16, 255], 1);
    await fill("Vertex shader", "void main() { gl_Position = ftransform(); gl_TexCoord[0] = gl_MultiTexCoord0; }");
    expect(await textOf("#notes")).toContain("needs gl_FrontColor, which the vertex shader never writes");
  });

  it("fills cube, 3D, array, integer and shadow samplers with the image", async () => {
    await open({ api, fragment: everySampler, image: rustPicture });
    await expectDrawn(api);
    // The image's brightness is 0.46, so a depth of 0.4 is lit and one of 0.5 is not.
    const strips = await Promise.all([0, 1, 2, 3, 4].map((x) => pixelAt(x)));
    expect(strips).toEqual([RUST, RUST, RUST, RUST, [255, 0, 0, 255]]);
  });

  it("draws a shader that writes its depth, and says that it has no storage buffer", async () => {
    await open({ api, fragment: skyShader.replace("}", "gl_FragDepth = 0.5; }") });
    await expectDrawn(api);
    expect(await pixelAt()).toEqual(SKY);
    const fragment = `@group(0) @binding(0) var<storage> colors: array<vec4f>;
      @fragment fn paint() -> @location(0) vec4f { return colors[0]; }`;
    await open({ api, fragment });
    expect(await textOf("#problem")).toContain("colors is a storage buffer");
  });

  it("draws points and a bitmap with the first page's shaders", async () => {
    await open({ api, ...firstPage, backdrop: rustPicture });
    await choose("[name=geometry]", "points");
    await expectDrawn(api);
    expect(await pixelAt(197, 197)).not.toEqual(RUST);
    expect(await pixelAt(2, 2)).toEqual(RUST);
    await choose("[name=geometry]", "bitmap");
    // This is in the stem of the letter B.
    expect(await pixelAt(45, 120)).not.toEqual(RUST);
    expect(await pixelAt(45, 20)).toEqual(RUST);
  });

  it("keeps alpha out of a logic op that is chosen from the list, and says so", async () => {
    await open({ api, fragment: skyShader, backdrop: rustPicture });
    await choose("[name=logicOp]", "xor");
    expect(await pixelAt()).toEqual([200 ^ 51, 100 ^ 153, 50 ^ 255, 255]);
    expect(await textOf("#notice")).toContain("The write mask is now rgb");
    await choose("[name=writeMask]", "rgba");
    expect(await textOf("#notice")).toBe("");
    expect(await textOf("#notes")).toContain("also changes alpha");
  });

  it.each([
    ["GLSL", "void main() {\n  float a = 1.0\n\n  // More.\n  gl_FragColor = vec4(a);\n}"],
    ["WGSL", "@fragment fn paint() -> @location(0) vec4f {\n  let a = 1.0\n\n  // More.\n  return vec4f(a);\n}"],
  ])("marks a missing semicolon of %s on its own line, and the old code as old", async (_, text) => {
    await open({ api, fragment: skyShader });
    await fill("Fragment shader", text);
    const line = text.split("\n")[1];
    expect(await textOf("#problem")).toContain(`fragment:2:${line.length + 1}: Expected ";"`);
    expect(await markedLines()).toEqual([line]);

    await act(field("GLSL ES").check({ force: true }));
    expect((await codeOf())[0]).toMatch(/^#version 300 es/);
    expect(await textOf("#caption")).toBe("Out of date");
    expect(await textOf("#code-warning")).toContain("Out of date");
    expect(await page.locator("#code button:enabled").count()).toBe(0);

    await fill("Fragment shader", skyShader);
    await expectDrawn(api);
    expect([await textOf("#code-warning"), await markedLines()]).toEqual(["", []]);
  });
}
