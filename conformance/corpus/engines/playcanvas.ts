import * as pc from "playcanvas";
import type { Language } from "../../../src/ir/module.ts";
import type { EngineProgram } from "../shaders.ts";

const processorPath = "playcanvas/build/playcanvas/src/platform/graphics/webgpu/webgpu-shader-processor-wgsl.js";
const { WebgpuShaderProcessorWGSL } = await import(`../../node_modules/${processorPath}`);

/** Settings of the standard material, from its smallest shader to its largest. */
function materials(map: pc.Texture) {
  const layered = { useMetalness: true, clearCoat: 1, useSheen: true, useIridescence: true, iridescence: 1 };
  const full = { ...layered, normalMap: map, heightMap: map };
  return {
    plain: {},
    unlit: { useLighting: false, emissiveMap: map },
    maps: { diffuseMap: map, normalMap: map, aoMap: map, opacityMap: map, alphaTest: 0.5 },
    metal: { useMetalness: true, metalnessMap: map, glossMap: map },
    full: { ...full, twoSidedLighting: true },
    huge: {
      ...full,
      diffuseMap: map,
      aoMap: map,
      clearCoatMap: map,
      clearCoatNormalMap: map,
      envAtlas: map,
      refraction: 0.5,
      enableGGXSpecular: true,
      anisotropyIntensity: 0.5,
    },
  };
}

/** A device that draws nothing, and says that it is the one that takes `language`. */
function createApp(language: Language) {
  const size = { width: 4, height: 4 };
  const canvas = { ...size, id: language, style: {}, getBoundingClientRect: () => size, addEventListener() {} };
  const graphicsDevice = new pc.NullGraphicsDevice(canvas as never);
  Object.assign(graphicsDevice, language === "wgsl" ? { isWebGPU: true, isNull: false } : { isWebGL2: true });
  const componentSystems = [pc.RenderComponentSystem, pc.CameraComponentSystem, pc.LightComponentSystem];
  return { app: new pc.AppBase(canvas as never), options: { graphicsDevice, componentSystems } };
}

function programsIn(language: Language): EngineProgram[] {
  const programs: EngineProgram[] = [];
  let name = "";
  const { app, options } = createApp(language);
  const device = options.graphicsDevice;
  const createShader = device.createShaderImpl.bind(device);
  device.createShaderImpl = (shader) => {
    const { definition } = shader;
    const { vshader, fshader } =
      language === "wgsl" ? WebgpuShaderProcessorWGSL.run(device, definition, shader) : definition;
    programs.push({ name, language, vertex: vshader, fragment: fshader });
    return createShader(shader);
  };
  app.init(Object.assign(new pc.AppOptions(), options));

  function add(component: "camera" | "light" | "render", settings?: object) {
    const entity = new pc.Entity();
    entity.addComponent(component, settings);
    app.root.addChild(entity);
    return entity;
  }
  add("camera").setPosition(0, 0, 5);
  add("light", { type: "directional", castShadows: true });
  add("light", { type: "omni" });
  const box = add("render", { type: "box" });

  for (const [key, settings] of Object.entries(materials(new pc.Texture(device, { width: 1, height: 1 })))) {
    name = key;
    if (key === "huge") {
      Object.assign(app.scene.lighting, { areaLightsEnabled: true, cookiesEnabled: true, shadowsEnabled: true });
      app.scene.fog.type = pc.FOG_EXP2;
    }
    box.render!.material = Object.assign(new pc.StandardMaterial(), settings);
    box.render!.material.update();
    app.update(0.1);
    app.render();
  }
  return programs;
}

export const extract = () => [...programsIn("glsl"), ...programsIn("wgsl")];
