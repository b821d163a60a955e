// Which colour buffers are drawn to and read (OpenGL 2.1, sections 4.2.1 and 4.3.2), and what `glGet` says of a framebuffer.
import { listed, type Feature, type Saved } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { below, hex, invalidEnum, invalidOperation } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { bitsOf } from "../pictures/internal-formats.ts";
import { MAX_COLOR_ATTACHMENTS, mostDrawBuffers } from "../pictures/limits.ts";
import { Framebuffers } from "./draw-target.ts";
import { DEPTH_POINT, STENCIL_POINT, type Framebuffer } from "./framebuffer.ts";
import { Window } from "./window.ts";

function checkBuffer(framebuffer: Framebuffer, buffer: number): void {
  if (buffer === GL.NONE || framebuffer.pointsOf(buffer).length > 0) return;
  const isBuffer =
    (buffer >= GL.FRONT_LEFT && buffer <= GL.AUX3) ||
    (buffer >= GL.COLOR_ATTACHMENT0 && buffer < GL.COLOR_ATTACHMENT0 + 32);
  if (isBuffer) invalidOperation(`Framebuffer ${framebuffer.name} has no buffer ${hex(buffer)}.`);
  invalidEnum(buffer, "a colour buffer");
}

function setDrawBuffers(gl: Context, framebuffer: Framebuffer, buffers: readonly number[]): void {
  if (String(buffers) === String(framebuffer.drawBuffers)) return;
  gl.part(Framebuffers).change();
  framebuffer.drawBuffers = buffers;
}

function drawBuffers(gl: Context, count: number, pointer: Pointer): void {
  const { draw } = gl.part(Framebuffers);
  const buffers = pointer.read(below(count, mostDrawBuffers(gl) + 1, "n"));
  buffers.forEach((buffer, i) => {
    if (buffer >= GL.FRONT && buffer <= GL.FRONT_AND_BACK) invalidEnum(buffer, "one single buffer");
    checkBuffer(draw, buffer);
    if (buffer !== GL.NONE && buffers.indexOf(buffer) < i)
      invalidOperation(`The buffer ${hex(buffer)} is named twice.`);
  });
  setDrawBuffers(gl, draw, buffers);
}

const saved: Saved[] = [
  {
    bit: GL.COLOR_BUFFER_BIT,
    save(gl) {
      const { draw } = gl.part(Framebuffers);
      const { drawBuffers } = draw;
      return () => setDrawBuffers(gl, draw, drawBuffers);
    },
  },
  {
    bit: GL.PIXEL_MODE_BIT,
    save(gl) {
      const { read } = gl.part(Framebuffers);
      const { readBuffer } = read;
      return () => (read.readBuffer = readBuffer);
    },
  },
];

type Query = (gl: Context) => number | boolean;

const ofDraw =
  (answer: (framebuffer: Framebuffer) => number): Query =>
  (gl) =>
    answer(gl.part(Framebuffers).draw);

const drawBufferQuery = (index: number): Query => ofDraw(({ drawBuffers }) => drawBuffers[index] ?? GL.NONE);

const queries: Record<number, Query> = {
  [GL.DRAW_BUFFER]: drawBufferQuery(0),
  [GL.READ_BUFFER]: (gl) => gl.part(Framebuffers).read.readBuffer,
  [GL.MAX_DRAW_BUFFERS]: mostDrawBuffers,
  [GL.DEPTH_BITS]: ofDraw((framebuffer) => bitsOf(framebuffer.at(DEPTH_POINT)?.picture.format, "d")),
  [GL.STENCIL_BITS]: ofDraw((framebuffer) => bitsOf(framebuffer.at(STENCIL_POINT)?.picture.format, "s")),
  [GL.SAMPLES]: ofDraw(({ sampleCount }) => (sampleCount > 1 ? sampleCount : 0)),
  [GL.SAMPLE_BUFFERS]: ofDraw(({ sampleCount }) => Number(sampleCount > 1)),
  [GL.DOUBLEBUFFER]: (gl) => gl.part(Framebuffers).draw.name === 0 && gl.part(Window).isDoubleBuffered,
};
for (let i = 0; i < MAX_COLOR_ATTACHMENTS; i++) queries[GL.DRAW_BUFFER0 + i] = drawBufferQuery(i);
[..."rgba"].forEach((component, i) => {
  queries[GL.RED_BITS + i] = ofDraw(({ images }) => bitsOf(images[0]?.picture.format, component));
  queries[GL.ACCUM_RED_BITS + i] = ofDraw(({ name }) => (name === 0 ? 16 : 0));
});

export const colorBufferFeature: Feature = {
  queries,
  saved,
  commands: {
    drawBuffer: listed((gl, buffer: number) => {
      const { draw } = gl.part(Framebuffers);
      checkBuffer(draw, buffer);
      setDrawBuffers(gl, draw, [buffer]);
    }),
    drawBuffers: listed(drawBuffers, { copies: (count: number) => (count > MAX_COLOR_ATTACHMENTS ? 0 : count) }),
    readBuffer: listed((gl, buffer: number) => {
      const { read } = gl.part(Framebuffers);
      checkBuffer(read, buffer);
      read.readBuffer = buffer;
    }),
  },
};
