// Random sequences of commands that change images, which find what goes stale when one follows another.
import { test } from "vitest";
import { noise, pixelSpace, quad, random } from "../support/kit.ts";
import { matchesMesa } from "../support/oracle.ts";
import { attachRenderbuffer, backdrop } from "./kit.ts";

function sequence(gl, seed: number) {
  const next = random(seed);
  const below = (limit: number) => Math.floor(next() * limit);
  const pick = (...choices) => choices[below(choices.length)];
  const { TEXTURE_2D, FRAMEBUFFER, RGBA, UNSIGNED_BYTE } = gl;
  const bytes = () => noise(1024, below(999));
  const format = () => pick(gl.RGBA8, gl.RGBA8, gl.RGBA8, gl.RGB8, gl.LUMINANCE8_ALPHA8, gl.RGBA16F_ARB);
  const bindTexture = () => gl.bindTexture(TEXTURE_2D, 1 + below(3));
  const errors: number[] = [];

  function show() {
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, 0);
    gl.enable(TEXTURE_2D);
    const side = pick(2, 4, 8, 8);
    quad(gl, 8 * below(4), 8 * below(4), side, side, { low: 0.01, high: 1.01 });
    gl.disable(TEXTURE_2D);
  }

  const commands = [
    bindTexture,
    show,
    show,
    (level = pick(0, 0, 1, 2)) =>
      gl.texImage2D(TEXTURE_2D, level, format(), 8 >> level, 8 >> level, 0, RGBA, UNSIGNED_BYTE, bytes()),
    (side = pick(4, 16)) => gl.texImage2D(TEXTURE_2D, 0, format(), side, side, 0, RGBA, UNSIGNED_BYTE, bytes()),
    () =>
      gl.texSubImage2D(TEXTURE_2D, below(2), below(2), below(3), 3, 2, pick(gl.RGB, gl.BGRA), UNSIGNED_BYTE, bytes()),
    () => gl.copyTexSubImage2D(TEXTURE_2D, 0, 2, 2, 0, 0, 2, 2),
    // Mesa loses what is drawn to a bound attachment after this, and a bitmap that is not flushed.
    () => (gl.bindFramebuffer(FRAMEBUFFER, 0), gl.generateMipmap(TEXTURE_2D)),
    () => gl.texParameteri(TEXTURE_2D, gl.TEXTURE_MIN_FILTER, pick(gl.NEAREST, gl.NEAREST_MIPMAP_NEAREST)),
    () => gl.bindFramebuffer(pick(FRAMEBUFFER, FRAMEBUFFER, gl.READ_FRAMEBUFFER), below(3)),
    () => (
      gl.bindFramebuffer(FRAMEBUFFER, 1 + below(2)),
      gl.framebufferTexture2D(FRAMEBUFFER, gl.COLOR_ATTACHMENT0, TEXTURE_2D, 1 + below(3), 0)
    ),
    () => (gl.color4ubv(bytes()), quad(gl, below(3), below(3), 1 + below(4), 1 + below(4))),
    () => (gl.color4ubv(bytes()), gl.windowPos2i(below(4), below(4)), gl.bitmap(5, 5, 0, 0, 0, 0, bytes()), gl.flush()),
    () => (
      gl.clearColor(next(), next(), next(), next()),
      gl.scissor(0, 0, 3, 3),
      gl.enable(gl.SCISSOR_TEST),
      gl.clear(gl.COLOR_BUFFER_BIT),
      gl.disable(gl.SCISSOR_TEST)
    ),
  ];

  pixelSpace(gl);
  backdrop(gl);
  for (const name of [1, 2, 3]) {
    gl.bindTexture(TEXTURE_2D, name);
    gl.texParameteri(TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    for (const level of [0, 1, 2, 3])
      gl.texImage2D(TEXTURE_2D, level, gl.RGBA8, 8 >> level, 8 >> level, 0, RGBA, UNSIGNED_BYTE, bytes());
    gl.texParameteri(TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    if (name === 3) break;
    gl.bindFramebuffer(FRAMEBUFFER, name);
    gl.framebufferTexture2D(FRAMEBUFFER, gl.COLOR_ATTACHMENT0, TEXTURE_2D, name, 0);
    if (name === 2) attachRenderbuffer(gl, "DEPTH_ATTACHMENT", "DEPTH_COMPONENT24", 6);
  }
  for (let i = 0; i < 80; i++) {
    pick(...commands)();
    errors.push(Math.sign(gl.getError()));
  }
  gl.color3f(1, 1, 1);
  for (let i = 0; i < 6; i++) {
    bindTexture();
    show();
  }
  return errors;
}

const seeds = Array.from({ length: Number(process.env.SEEDS ?? 4) }, (_, i) => i);

test.each(seeds)("sequence %i of uploads, copies, mipmaps and framebuffers", (seed) =>
  matchesMesa((gl) => sequence(gl, seed), { tolerance: 3 }),
);
