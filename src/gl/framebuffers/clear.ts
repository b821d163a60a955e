// Operations on whole buffers: clearing, and the accumulation buffer (OpenGL 2.1, sections 4.2.3 and 4.2.4).
import type { Color } from "../../device/device.ts";
import { listed, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidOperation, invalidValue, oneOf } from "../api/errors.ts";
import type { Context } from "../context.ts";
import { colorMaskOf } from "../draw/pipeline-state.ts";
import type { DrawTarget } from "../draw/stages.ts";
import { RenderMode } from "../feedback/render-mode.ts";
import { duplicate, paintColor } from "../pictures/copies.ts";
import { checkRoom } from "../pictures/limits.ts";
import type { Step } from "../pictures/paint-steps.ts";
import { Painter } from "../pictures/painter.ts";
import type { Region } from "../pictures/picture.ts";
import { boxOf, clipped, isEmpty, type Box } from "../pixels/pixels.ts";
import { drawTarget, Framebuffers, readImage } from "./draw-target.ts";
import { Window } from "./window.ts";

/** The pixels of a target that the scissor lets change. */
export function scissored(gl: Context, { target }: DrawTarget): Box {
  const { enabled, box } = gl.state.scissor;
  const whole = boxOf(0, 0, target.width, target.height);
  return enabled ? clipped(boxOf(box[0], box[1], box[2], box[3]), whole) : whole;
}

export const stencilMaskOf = (gl: Context): number => gl.state.stencilFaces[0].writeMask & 0xff;

/** What the device's clear, which heeds no mask, must write to a buffer that lacks some components. */
const clearColorFor = (color: Float32Array, channels: number): Color =>
  channels === 8 ? [0, 0, 0, color[3]] : [color[0], color[1], color[2], channels & 8 ? color[3] : 1];

function clearTarget(gl: Context, to: DrawTarget, box: Box, bits: number): void {
  const { colorBuffer, depth, stencil } = gl.state;
  const painter = gl.part(Painter);
  const colorMask = bits & GL.COLOR_BUFFER_BIT ? colorMaskOf(gl.state) : 0;
  const writesDepth = !!(bits & GL.DEPTH_BUFFER_BIT) && to.hasDepth && depth.writeMask;
  const stencilMask = bits & GL.STENCIL_BUFFER_BIT && to.hasStencil ? stencilMaskOf(gl) : 0;
  const stencilReference = stencil.clear & 0xff;

  const isWhole = box.width === to.target.width && box.height === to.target.height;
  const fillsColor =
    isWhole && colorMask > 0 && to.colors.every((color) => !color || (color.channels & ~colorMask) === 0);
  const fillsStencil = isWhole && stencilMask === 0xff;
  if (fillsColor || fillsStencil || (isWhole && writesDepth)) {
    gl.recorder.setTarget(to.target);
    gl.recorder.clear({
      colors: to.colors.map((color) =>
        fillsColor && color?.channels ? clearColorFor(colorBuffer.clear, color.channels) : undefined,
      ),
      depth: writesDepth ? depth.clear : undefined,
      stencil: fillsStencil ? stencilReference : undefined,
    });
  }
  if (colorMask && !fillsColor)
    painter.paint(to, box, { steps: ["constant", "storeColor"], colorMask }, { bias: colorBuffer.clear });
  if ((writesDepth && !isWhole) || (stencilMask && !fillsStencil)) {
    const inputs = { bias: [depth.clear, 0, 0, 0], stencilReference };
    painter.paint(to, box, { steps: ["constant", "storeDepth"], writesDepth, stencilMask }, inputs);
  }
}

function accumulationOf(gl: Context): Region {
  const { accumulation } = gl.part(Window);
  checkRoom(gl, accumulation.picture.format, boxOf(0, 0, 1, 1));
  return accumulation;
}

/** Runs an operation on the scissored part of the draw framebuffer, unless the context is selecting or feeding back. */
function onTarget(gl: Context, operate: (to: DrawTarget, box: Box) => void): void {
  gl.part(Painter).work(() => {
    gl.part(Window).followCanvas();
    const to = drawTarget(gl);
    const box = scissored(gl, to);
    if (!isEmpty(box) && gl.part(RenderMode).mode === GL.RENDER) operate(to, box);
  });
}

function clear(gl: Context, bits: number): void {
  if (bits & ~(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT | GL.ACCUM_BUFFER_BIT)) {
    invalidValue("The mask has a bit that names no buffer.");
  }
  onTarget(gl, (to, box) => {
    clearTarget(gl, to, box, bits);
    gl.part(Framebuffers).noteClear();
    if (!(bits & GL.ACCUM_BUFFER_BIT) || gl.part(Framebuffers).draw.name !== 0) return;
    const bias = gl.state.accum.clear;
    // A buffer that has never been used holds zeros already.
    if (!gl.part(Window).accumulation.picture.place && bias.every((value) => value === 0)) return;
    gl.part(Painter).paint(
      accumulationOf(gl).picture.target(gl),
      box,
      { steps: ["constant", "storeColor"], colorMask: 15 },
      { bias },
    );
  });
}

function accum(gl: Context, operation: number, value: number): void {
  oneOf(operation, [GL.ACCUM, GL.LOAD, GL.RETURN, GL.MULT, GL.ADD], "an accumulation operation");
  const { draw, read } = gl.part(Framebuffers);
  if (draw.name !== 0 || read.name !== 0) invalidOperation("Only the window has an accumulation buffer.");
  onTarget(gl, (window, within) => {
    const sums = accumulationOf(gl);
    const [scale, bias] = (operation === GL.ADD ? [1, value] : [value, 0]).map((number) => [
      number,
      number,
      number,
      number,
    ]);
    const steps: Step[] = operation === GL.ACCUM ? ["scaleAndBias", "addOther"] : ["scaleAndBias"];
    const from = operation === GL.ACCUM || operation === GL.LOAD ? readImage(gl, "r") : sums;
    const other = operation === GL.ACCUM ? duplicate(gl, sums).picture.view(gl) : undefined;
    const [to, colorMask] = operation === GL.RETURN ? [window, colorMaskOf(gl.state)] : [sums.picture.target(gl), 15];
    paintColor(gl, from, to, sums, { steps, scale, bias, other, within, colorMask });
  });
}

export const clearFeature: Feature = { commands: { clear: listed(clear), accum: listed(accum) } };
