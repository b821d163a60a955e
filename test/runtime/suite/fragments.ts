// What decides where a fragment lands, and whether it stays.
import { expect, test } from "vitest";
import { boxes, plain, red, xor } from "../sketch.ts";
import type { Backend } from "./backends.ts";

const whole = [0, 0, 8, 8];

export function fragments({ draw }: Backend) {
  test("the viewport and scissor bound the draw and its copy", async () => {
    const calls = [
      ["setScissorRect", 3, 1, 5, 7],
      ["draw", 6],
    ];
    const stroke = boxes([whole], red(15), { state: xor, viewport: [2, 0, 4, 4], hint: { none: true }, calls });
    const { text, counters } = await draw({ strokes: [stroke] });
    expect(text.slice(3)).toEqual(["........", "...fff..", "...fff..", "...fff..", "........"]);
    expect(counters.pixelsCopied).toBe(9);
  });

  test("depth, its range and its bias decide what shows", async () => {
    const depthStencil = { depthCompare: "less", depthWriteEnabled: true };
    const nearerHalf = [
      ["setViewport", 0, 0, 8, 8, 0, 0.5],
      ["draw", 6],
    ];
    const strokes = [
      boxes([[0, 0, 8, 8, 0.5]], red(1), { depthStencil }),
      boxes([[0, 0, 2, 8, 0.75]], red(2), { depthStencil }),
      boxes([[2, 0, 2, 8, 0.5]], red(3), { depthStencil: { ...depthStencil, depthBias: -16 } }),
      boxes([[4, 0, 2, 8, 0.75]], red(4), { depthStencil, calls: nearerHalf }),
    ];
    expect((await draw({ strokes })).text[0]).toBe("11334411");
  });

  test("each face has its own stencil state", async () => {
    const marks = { stencilFront: { passOp: "replace" }, stencilBack: { passOp: "increment-clamp" } };
    const equal = { stencilFront: { compare: "equal" } };
    const unwritten = { targets: [{ format: "rgba8unorm", writeMask: 0 }] };
    const [front, mirrored] = [
      [0, 0, 2, 8],
      [8, 0, -2, 8],
    ];
    const strokes = [
      boxes([front, mirrored], red(9), { depthStencil: marks, stencilReference: 5, state: unwritten }),
      boxes([whole], red(5), { depthStencil: equal, stencilReference: 5 }),
      boxes([whole], red(1), { depthStencil: equal, stencilReference: 1 }),
    ];
    expect((await draw({ strokes })).text[0]).toBe("55....11");
  });

  test.each([false, true])("a clip plane cuts its own draw only, with bare %s", async (bare) => {
    const clipped = boxes([whole], red(15), { state: { ...plain, clipPlanes: [[1, 0, 0, 0]] } });
    expect((await draw({ bare, strokes: [clipped, boxes([[0, 0, 1, 8]], red(15))] })).text[0]).toBe("f...ffff");
  });

  test.each([false, true])("a WGSL picture with flipY %s keeps its front face and its own position", async (flipY) => {
    const code = `
      @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
      }
      @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(ceil(at.y) / 15); }`;
    const stroke = { vertex: code, fragment: code, state: plain, cullMode: "back", flipY, calls: [["draw", 3]] };
    expect((await draw({ size: [1, 8], strokes: [stroke] })).text.join("")).toBe("12345678");
  });
}
