import { readdirSync } from "node:fs";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Finalize, Initialize, Process } from "@babylonjs/core/Engines/Processors/shaderProcessor.js";
import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import { WebGL2ShaderProcessor } from "@babylonjs/core/Engines/WebGL/webGL2ShaderProcessors.js";
import { WebGPUShaderProcessingContext } from "@babylonjs/core/Engines/WebGPU/webgpuShaderProcessingContext.js";
import { WebGPUShaderProcessorGLSL } from "@babylonjs/core/Engines/WebGPU/webgpuShaderProcessorsGLSL.js";
import { WebGPUShaderProcessorWGSL } from "@babylonjs/core/Engines/WebGPU/webgpuShaderProcessorsWGSL.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { SpotLight } from "@babylonjs/core/Lights/spotLight.js";
import type { IEffectCreationOptions } from "@babylonjs/core/Materials/effect.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { EngineProgram } from "../shaders.ts";

// Each of these modules adds its text to the store.
for (const folder of ["Shaders", "ShadersWGSL"]) {
  const url = new URL(`../${folder}/`, import.meta.resolve("@babylonjs/core/Engines/shaderStore.js"));
  for (const file of readdirSync(url, { recursive: true, encoding: "utf8" }).sort()) {
    if (file.endsWith(".js")) await import(new URL(file, url).href);
  }
}

/** The three forms in which Babylon.js hands a shader to an API. */
const dialects = {
  webgl2: { header: "#version 300 es\n#define WEBGL2\n", createProcessor: () => new WebGL2ShaderProcessor() },
  vulkan: { header: "#version 450\n", createProcessor: () => new WebGPUShaderProcessorGLSL() },
  wgsl: { header: "", createProcessor: () => Object.assign(new WebGPUShaderProcessorWGSL(), { pureMode: false }) },
};

/** A stored shader, and the settings to expand it with. */
interface Effect extends Pick<IEffectCreationOptions, "defines" | "indexParameters" | "processCodeAfterIncludes"> {
  name: string;
  shader: string;
}

const engine = new NullEngine();
Object.defineProperty(engine, "supportsUniformBuffers", { value: true });
Object.assign(engine, { createUniformBuffer: Object, createDynamicUniformBuffer: Object, updateUniformBuffer() {} });
Object.assign(engine.getCaps(), {
  highPrecisionShaderSupported: true,
  standardDerivatives: true,
  drawBuffersExtension: true,
});

/** Every stored shader, with no feature switched on. */
function storedEffects(): Effect[] {
  const keys = new Set([ShaderStore.ShadersStore, ShaderStore.ShadersStoreWGSL].flatMap(Object.keys));
  const names = [...keys].flatMap((key) => /^(.+)PixelShader$/.exec(key)?.[1] ?? []);
  const defines = "#define NUM_BONE_INFLUENCERS 0\n#define NUM_MORPH_INFLUENCERS 0";
  const indexParameters = { maxSimultaneousLights: 0, maxSimultaneousMorphTargets: 0, varyingCount: 0, depCount: 0 };
  return names.map((name) => ({ name, shader: name, defines, indexParameters }));
}

/** The two big shaders, as materials in a lit and foggy scene ask for them. */
function materialEffects(): Effect[] {
  const scene = new Scene(engine);
  scene.fogMode = Scene.FOGMODE_EXP;
  const addSpotLight = () => new SpotLight("spot", Vector3.Up(), Vector3.Down(), 1, 1, scene);
  new FreeCamera("camera", Vector3.Zero(), scene);
  new PointLight("point", Vector3.Up(), scene);
  new HemisphericLight("sky", Vector3.Up(), scene);
  addSpotLight();

  const metal = () => Object.assign(new PBRMaterial("metal", scene), { metallic: 1, environmentBRDFTexture: null });
  const standard = effectOf("standard-lit", "default", new StandardMaterial("standard", scene));
  const lit = effectOf("pbr-lit", "pbr", metal());

  const full = metal();
  for (const layer of [full.clearCoat, full.sheen, full.iridescence, full.anisotropy]) layer.isEnabled = true;
  full.maxSimultaneousLights = 10;
  while (scene.lights.length < full.maxSimultaneousLights) addSpotLight();
  return [standard, lit, effectOf("pbr-full", "pbr", full)];
}

function effectOf(name: string, shader: string, material: StandardMaterial | PBRMaterial): Effect {
  let asked: IEffectCreationOptions | undefined;
  engine.createEffect = (_, options) => {
    asked = options as IEffectCreationOptions;
    return null as never;
  };
  const box = Object.assign(CreateBox("box", {}, material.getScene()), { material });
  material.isReadyForSubMesh(box, box.subMeshes[0]);
  if (!asked) throw new Error(`The material ${name} asked for no shader.`);
  return { ...asked, name, shader };
}

/** Runs the engine's own preprocessor. A dialect's store may lack the shader. */
function expand(effect: Effect, dialect: keyof typeof dialects): EngineProgram[] {
  const isWgsl = dialect === "wgsl";
  const language = isWgsl ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
  const store = ShaderStore.GetShadersStore(language);
  const ownVertex = store[`${effect.shader}VertexShader`];
  const fragmentSource = store[`${effect.shader}PixelShader`];
  if (!fragmentSource) return [];

  const options = {
    defines: effect.defines.split("\n"),
    indexParameters: effect.indexParameters,
    processCodeAfterIncludes: isWgsl ? undefined : (effect.processCodeAfterIncludes ?? undefined),
    processor: dialects[dialect].createProcessor(),
    processingContext: dialect === "webgl2" ? null : new WebGPUShaderProcessingContext(language),
    platformName: dialect === "webgl2" ? "WEBGL2" : "WEBGPU",
    isNDCHalfZRange: dialect !== "webgl2",
    includesShadersStore: ShaderStore.GetIncludesShadersStore(language),
    shadersRepository: "",
    version: "300",
    shouldUseHighPrecisionShader: true,
    supportsUniformBuffers: true,
    useReverseDepthBuffer: false,
    isFragment: false,
  };
  Initialize(options);
  const [vertex, fragment] = [ownVertex ?? store.postprocessVertexShader, fragmentSource].map((source, index) => {
    let code = "";
    Process(source, Object.assign(options, { isFragment: index === 1 }), (result) => (code = result), engine);
    return code;
  });
  const { vertexCode, fragmentCode } = Finalize(vertex, fragment, options);
  const header = isWgsl ? "" : `${dialects[dialect].header}${effect.defines}\n`;
  return [
    {
      name: effect.name,
      language: isWgsl ? "wgsl" : "glsl",
      // The processor needs some vertex shader, but the stand-in may not be the one that the engine would use.
      vertex: ownVertex && header + vertexCode,
      fragment: header + fragmentCode,
    },
  ];
}

export function extract(): EngineProgram[] {
  const effects = [...materialEffects(), ...storedEffects()];
  return effects.flatMap((effect) => [...expand(effect, "webgl2"), ...expand(effect, "wgsl")]);
}

export function extractVulkan(): EngineProgram[] {
  return [...materialEffects(), ...storedEffects()].flatMap((effect) => expand(effect, "vulkan"));
}
