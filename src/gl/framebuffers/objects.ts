// The commands of framebuffer and renderbuffer objects (ARB_framebuffer_object, and the EXT extensions that it joins).
import { unlisted, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { below, hex, invalidEnum, invalidOperation, notNegative, oneOf } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { nameCommands } from "../names.ts";
import { bitsOf, internalFormats, isFloat, isSrgb } from "../pictures/internal-formats.ts";
import { checkRoom, largestSide, MAX_COLOR_ATTACHMENTS, MAX_SAMPLES } from "../pictures/limits.ts";
import { Picture } from "../pictures/picture.ts";
import { compressionOf } from "../pictures/s3tc.ts";
import { checkLevel, imageTargets } from "../textures/targets.ts";
import { Texture, Textures } from "../textures/texture.ts";
import { Framebuffers } from "./draw-target.ts";
import {
  DEPTH_POINT,
  Framebuffer,
  Renderbuffer,
  STENCIL_POINT,
  wholly,
  type Attachment,
  type PictureOwner,
} from "./framebuffer.ts";

const checkTarget = (target: number): number =>
  oneOf(target, [GL.FRAMEBUFFER, GL.DRAW_FRAMEBUFFER, GL.READ_FRAMEBUFFER], "a framebuffer target");

const bound = (gl: Context, target: number): Framebuffer =>
  gl.part(Framebuffers)[checkTarget(target) === GL.READ_FRAMEBUFFER ? "read" : "draw"];

function bindFramebuffer(gl: Context, target: number, name: number): void {
  const all = gl.part(Framebuffers);
  checkTarget(target);
  const framebuffer = name ? all.names.obtain(name, () => new Framebuffer(name)) : all.window.framebuffer;
  if (target !== GL.DRAW_FRAMEBUFFER) all.read = framebuffer;
  if (target === GL.READ_FRAMEBUFFER || all.draw === framebuffer) return;
  all.change();
  all.draw = framebuffer;
}

function setAttachment(gl: Context, { attachments }: Framebuffer, point: number, attachment?: Attachment): void {
  gl.part(Framebuffers).change();
  if (attachment) attachment.owner.users++;
  attachments[point]?.owner.release(gl);
  attachments[point] = attachment;
}

/** Deleting a texture or a renderbuffer takes it from the bound framebuffers, and from no others. */
export function deleteOwner(gl: Context, owner: PictureOwner): void {
  const { draw, read } = gl.part(Framebuffers);
  for (const framebuffer of [draw, read]) {
    framebuffer.attachments.forEach(
      (attachment, point) => attachment?.owner === owner && setAttachment(gl, framebuffer, point),
    );
  }
  owner.release(gl);
}

function deleteFramebuffer(gl: Context, framebuffer: Framebuffer): void {
  const { draw, read } = gl.part(Framebuffers);
  if (draw === framebuffer) bindFramebuffer(gl, GL.DRAW_FRAMEBUFFER, 0);
  if (read === framebuffer) bindFramebuffer(gl, GL.READ_FRAMEBUFFER, 0);
  if (framebuffer.made) gl.recorder.destroy(framebuffer.made.target.target);
  for (const attachment of framebuffer.attachments) attachment?.owner.release(gl);
}

const namedPoints: Partial<Record<number, number[]>> = {
  [GL.DEPTH_ATTACHMENT]: [DEPTH_POINT],
  [GL.STENCIL_ATTACHMENT]: [STENCIL_POINT],
  [GL.DEPTH_STENCIL_ATTACHMENT]: [DEPTH_POINT, STENCIL_POINT],
};
const windowPoints: typeof namedPoints = {
  [GL.FRONT_LEFT]: [0],
  [GL.BACK_LEFT]: [1],
  [GL.FRONT_RIGHT]: [2],
  [GL.BACK_RIGHT]: [3],
  [GL.DEPTH]: [DEPTH_POINT],
  [GL.STENCIL]: [STENCIL_POINT],
};

function pointsOf({ name }: Framebuffer, point: number): number[] {
  const color = point - GL.COLOR_ATTACHMENT0;
  if (name === 0 || color < 0 || color >= 16)
    return (name ? namedPoints : windowPoints)[point] ?? invalidEnum(point, "an attachment point");
  return color < MAX_COLOR_ATTACHMENTS
    ? [color]
    : invalidOperation(`There are ${MAX_COLOR_ATTACHMENTS} colour attachments.`);
}

function attach(gl: Context, target: number, point: number, find: () => Attachment | undefined): void {
  const framebuffer = bound(gl, target);
  const attachment = find();
  if (framebuffer.name === 0) invalidOperation("Nothing can be attached to the window.");
  for (const index of pointsOf(framebuffer, point)) setAttachment(gl, framebuffer, index, attachment);
}

function textureImage(
  gl: Context,
  axes: number,
  imageTarget: number,
  name: number,
  level: number,
  layer: number,
): Attachment | undefined {
  if (name === 0) return undefined;
  const owner = gl.part(Textures).names.get(name) ?? invalidOperation(`There is no texture ${name}.`);
  const { kind, face, isProxy } = imageTargets.get(imageTarget) ?? {};
  if (kind !== owner.kind || kind.axes !== axes || isProxy)
    invalidOperation(`This function cannot attach texture ${name} as ${hex(imageTarget)}.`);
  return {
    owner,
    face: face!,
    level: checkLevel(gl, kind, level),
    layer: below(layer, largestSide(gl, true), "The layer"),
  };
}

const framebufferTexture = (axes: number): Command =>
  unlisted((gl, target: number, point: number, imageTarget: number, name: number, level: number, layer: number = 0) =>
    attach(gl, target, point, () => textureImage(gl, axes, imageTarget, name, level, layer)),
  );

function attachmentParameter(framebuffer: Framebuffer, point: number, pname: number): number {
  const points = pointsOf(framebuffer, point);
  const [attachment, other] = points.map((index) => framebuffer.attachments[index]);
  if (points.length > 1 && attachment?.owner !== other?.owner)
    invalidOperation("Depth and stencil have different attachments.");
  const isTexture = attachment?.owner instanceof Texture;
  const format = framebuffer.at(points[0])?.picture.format;
  const component = "rgbads"[pname - GL.FRAMEBUFFER_ATTACHMENT_RED_SIZE];
  const answers: Record<number, number | undefined> = {
    [GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE]: !attachment
      ? GL.NONE
      : isTexture
        ? GL.TEXTURE
        : framebuffer.name
          ? GL.RENDERBUFFER
          : GL.FRAMEBUFFER_DEFAULT,
    [GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME]: attachment?.owner.name ?? 0,
  };
  if (!attachment) return answers[pname] ?? invalidOperation("Nothing is attached there.");
  answers[GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING] = format && isSrgb(format) ? GL.SRGB : GL.LINEAR;
  answers[GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE] =
    points[0] === STENCIL_POINT ? GL.INDEX : format && isFloat(format) ? GL.FLOAT : GL.UNSIGNED_NORMALIZED;
  if (isTexture) {
    answers[GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL] = attachment.level;
    answers[GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER] = attachment.layer;
    answers[GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE] =
      attachment.owner.pictures.length > 1 ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + attachment.face : 0;
  }
  return component
    ? bitsOf(format, component)
    : (answers[pname] ?? invalidEnum(pname, "a parameter of this attachment"));
}

const checkRenderbufferTarget = (target: number): number => oneOf(target, [GL.RENDERBUFFER], "GL_RENDERBUFFER");

function boundRenderbuffer(gl: Context, target: number): Renderbuffer {
  checkRenderbufferTarget(target);
  return gl.part(Framebuffers).renderbuffer ?? invalidOperation("No renderbuffer is bound.");
}

function bindRenderbuffer(gl: Context, target: number, name: number): void {
  const all = gl.part(Framebuffers);
  checkRenderbufferTarget(target);
  all.renderbuffer = name ? all.renderbuffers.obtain(name, () => new Renderbuffer(name)) : undefined;
}

function renderbufferStorage(
  gl: Context,
  target: number,
  samples: number,
  id: number,
  width: number,
  height: number,
): void {
  const [levels] = boundRenderbuffer(gl, target).pictures;
  let format = internalFormats.get(id);
  if (format?.id !== id || id <= 4 || compressionOf(id)) invalidEnum(id, "a format that can be drawn to");
  for (const side of [width, height]) below(side, largestSide(gl) + 1, "A side");
  if (notNegative(samples, "samples") > MAX_SAMPLES) invalidOperation(`A pixel has at most ${MAX_SAMPLES} samples.`);
  // WebGPU cannot multisample 32-bit floats.
  if (samples > 0 && format.bits === 32) format = { ...format, device: "rgba16float", bits: 16 };
  const picture = new Picture(format, { width, height, sampleCount: samples > 0 ? MAX_SAMPLES : 1 });
  checkRoom(gl, format, picture);
  gl.part(Framebuffers).change();
  levels[0]?.free(gl);
  levels[0] = picture;
}

function renderbufferParameter({ pictures }: Renderbuffer, pname: number): number {
  const { width = 0, height = 0, sampleCount = 1, format } = pictures[0][0] ?? {};
  const component = "rgbads"[pname - GL.RENDERBUFFER_RED_SIZE];
  const answers: Record<number, number | undefined> = {
    [GL.RENDERBUFFER_WIDTH]: width,
    [GL.RENDERBUFFER_HEIGHT]: height,
    [GL.RENDERBUFFER_INTERNAL_FORMAT]: format?.id ?? GL.RGBA,
    [GL.RENDERBUFFER_SAMPLES]: sampleCount > 1 ? sampleCount : 0,
  };
  return component ? bitsOf(format, component) : (answers[pname] ?? invalidEnum(pname, "a renderbuffer's parameter"));
}

export const framebufferFeature: Feature = {
  queries: {
    [GL.DRAW_FRAMEBUFFER_BINDING]: (gl) => gl.part(Framebuffers).draw.name,
    [GL.READ_FRAMEBUFFER_BINDING]: (gl) => gl.part(Framebuffers).read.name,
    [GL.RENDERBUFFER_BINDING]: (gl) => gl.part(Framebuffers).renderbuffer?.name ?? 0,
    [GL.MAX_COLOR_ATTACHMENTS]: () => MAX_COLOR_ATTACHMENTS,
    [GL.MAX_SAMPLES]: () => MAX_SAMPLES,
    [GL.MAX_RENDERBUFFER_SIZE]: (gl) => largestSide(gl),
    [GL.MAX_VIEWPORT_DIMS]: ({ device }) => [0, 0].fill(device.capabilities.limits.maxTextureDimension2D),
  },
  commands: {
    ...nameCommands(["Framebuffer", "Framebuffers"], (gl) => gl.part(Framebuffers).names, deleteFramebuffer),
    ...nameCommands(
      ["Renderbuffer", "Renderbuffers"],
      (gl) => gl.part(Framebuffers).renderbuffers,
      (gl, renderbuffer) => {
        if (gl.part(Framebuffers).renderbuffer === renderbuffer) bindRenderbuffer(gl, GL.RENDERBUFFER, 0);
        deleteOwner(gl, renderbuffer);
      },
    ),
    bindFramebuffer: unlisted(bindFramebuffer),
    bindFramebufferEXT: unlisted(bindFramebuffer),
    bindRenderbuffer: unlisted(bindRenderbuffer),
    bindRenderbufferEXT: unlisted(bindRenderbuffer),
    checkFramebufferStatus: unlisted((gl, target: number) => bound(gl, target).status(gl)),
    framebufferTexture1D: framebufferTexture(1),
    framebufferTexture2D: framebufferTexture(2),
    framebufferTexture3D: framebufferTexture(3),
    framebufferTextureLayer: unlisted((gl, target: number, point: number, name: number, level: number, layer: number) =>
      attach(gl, target, point, () => textureImage(gl, 3, GL.TEXTURE_3D, name, level, layer)),
    ),
    framebufferRenderbuffer: unlisted((gl, target: number, point: number, renderbufferTarget: number, name: number) =>
      attach(gl, target, point, () => {
        checkRenderbufferTarget(renderbufferTarget);
        if (name === 0) return undefined;
        return wholly(
          gl.part(Framebuffers).renderbuffers.get(name) ?? invalidOperation(`There is no renderbuffer ${name}.`),
        );
      }),
    ),
    getFramebufferAttachmentParameteriv: unlisted((gl, target: number, point: number, pname: number, out: Pointer) =>
      out.write([attachmentParameter(bound(gl, target), point, pname)]),
    ),
    renderbufferStorage: unlisted((gl, target: number, id: number, width: number, height: number) =>
      renderbufferStorage(gl, target, 0, id, width, height),
    ),
    renderbufferStorageMultisample: unlisted(renderbufferStorage),
    getRenderbufferParameteriv: unlisted((gl, target: number, pname: number, out: Pointer) =>
      out.write([renderbufferParameter(boundRenderbuffer(gl, target), pname)]),
    ),
  },
};
