// Runs in the page.
import { wrapContext } from "../../src/api/webgl2/index.ts";
import * as host from "../../test/support/job-webgl2.ts";
import { runShaderTest } from "./run.ts";
import { finishPass, memoize, type PipelineDescriptor, type Surface } from "./surface.ts";

const { gl } = host;

function openSurface(width: number, height: number): Surface {
  const gpu = wrapContext(gl);
  const format = "rgba8unorm";
  host.attachTargets({
    width,
    height,
    targets: [{ state: { format }, format, data: new Uint8Array(4 * width * height) }],
  });
  const framebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING);
  const pipelineFor = memoize((descriptor: PipelineDescriptor) => gpu.createRenderPipeline(descriptor));

  return {
    clear: (color) => gl.clearBufferfv(gl.COLOR, 0, color),
    draw(call) {
      const pass = gpu.beginRenderPass({ framebuffer, size: [width, height] });
      pass.setPipeline(pipelineFor(call.pipeline));
      if (call.vertices) pass.setVertexBuffer(0, host.createBuffer(gl.ARRAY_BUFFER, call.vertices));
      for (const { name, dimension, texture } of call.textures) {
        pass.setTexture(name, host.createTexture(texture, host.constants[dimension]));
        host.setSampling(host.constants[dimension], texture.sampler);
      }
      finishPass(pass, call);
    },
    read: async () => host.readTarget({ width, height }, format, 0) as Uint8Array,
    async close() {
      gpu.destroy();
      host.finish();
    },
  };
}

export const run = (text: string) => runShaderTest(text, openSurface);
