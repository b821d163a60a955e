// WebGLRenderer: the material's GLSL is wrapped, and the renderer copies what it must before each of its draws.
import {
  Camera,
  GLSL3,
  Vector4,
  type Material,
  type Object3D,
  type Texture,
  type WebGLProgramParametersWithUniforms,
  type WebGLRenderer,
} from "three";
import { failField } from "../../base/error.ts";
import { requireLanguage, type Blend } from "./blend.ts";
import { gather } from "./gather.ts";
import { withBlending } from "./hardware.ts";
import { blendOf, type HooksFor } from "./material.ts";
import { ALL_INSTANCES } from "./pieces.ts";
import { Queue } from "./queue.ts";
import { shaderCode } from "./shader.ts";
import { howToBlend, type Draw, type Surface } from "./surface.ts";
import { callsMaterialBeforeRender, requireInternals, requireVersion } from "./versions.ts";
import { copyRegions, webglBackdrop, webglSurface } from "./webgl-surface.ts";

/** Set before each draw, so all materials share them. */
const uniforms = {
  unfixedBackdrop: { value: null as Texture | null },
  unfixedHow: { value: new Vector4() },
  unfixedRoute: { value: new Vector4() },
  unfixedInstances: { value: ALL_INSTANCES },
};

/** Runs `after` when the shader's own `main` has returned. */
const wrapMain = (shader: string, declarations: string, after: string): string => `#define main unfixedMain
${shader}
#undef main
${declarations}
void main() {
  unfixedMain();
  ${after}
}`;

function outputName({ glslVersion, isRawShaderMaterial, fragmentShader }: WebGLProgramParametersWithUniforms): string {
  if (glslVersion !== GLSL3) {
    if (isRawShaderMaterial)
      failField("options", "material", "To blend, a RawShaderMaterial needs glslVersion: GLSL3.");
    return "gl_FragColor";
  }
  const code = fragmentShader.replace(/\/\/.*|\/\*[^]*?\*\//g, "");
  const outputs = [...code.matchAll(/(?:location\s*=\s*(\d+)\s*\)\s*)?\bout\s+(?:\w+p\s+)?vec4\s+(\w+)\s*;/g)];
  const first = outputs.find(([, location = "0"]) => location === "0");
  return first?.[2] ?? failField("options", "material", "To blend, the shader needs an `out vec4` at location 0.");
}

function editShaders(parameters: WebGLProgramParametersWithUniforms, blend: Blend): void {
  requireLanguage(blend, "glsl");
  const { library, main } = shaderCode(blend, "glsl");
  const color = outputName(parameters);
  Object.assign(parameters.uniforms, uniforms);
  parameters.vertexShader = wrapMain(
    parameters.vertexShader,
    "uniform highp vec2 unfixedInstances;",
    `highp float instance = float(gl_InstanceID);
  if (instance < unfixedInstances.x || instance >= unfixedInstances.y) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);`,
  );
  parameters.fragmentShader = wrapMain(
    parameters.fragmentShader,
    `precision highp float;\nuniform highp sampler2D unfixedBackdrop;\nuniform vec4 unfixedHow, unfixedRoute;\n${library}${main}`,
    `${color} = unfixedMerge(${color}, texelFetch(unfixedBackdrop, ivec2(gl_FragCoord.xy), 0), unfixedHow, unfixedRoute);`,
  );
}

/** Sets the uniforms for a whole draw, and gives whether any has changed. */
function prepare(renderer: WebGLRenderer, material: Material, surface: Surface, inHardware: boolean): boolean {
  const [how, route] = howToBlend(material, blendOf(material)!, surface, inHardware);
  const backdrop = inHardware ? null : webglBackdrop(renderer, surface);
  const { unfixedHow, unfixedRoute, unfixedBackdrop } = uniforms;
  const isSame = how.equals(unfixedHow.value) && route.equals(unfixedRoute.value) && backdrop === unfixedBackdrop.value;
  [unfixedHow.value, unfixedRoute.value, unfixedBackdrop.value] = [how, route, backdrop];
  // A material keeps the uniforms of the last program that it compiled, even when it goes back to an earlier one.
  const compiled = renderer.properties.get(material) as { uniforms?: object };
  if (compiled.uniforms) Object.assign(compiled.uniforms, uniforms);
  return !isSame;
}

/** The renderer's list of what it is drawing, if that can be told and its order matters to no other view. */
function listOf(renderer: WebGLRenderer, scene: Object3D | null, camera: Camera): Draw[] {
  if (!scene || Reflect.get(camera, "viewport")) return [];
  // A scene that is also drawn from inside its own render, as for a mirror, has a list for each depth.
  const [outer, inner] = [0, 1].map((depth) => renderer.renderLists.get(scene as never, depth));
  return inner.transparent.length + inner.opaque.length > 0 ? [] : (outer.transparent as Draw[]);
}

const internals = [
  "renderBufferDirect",
  "renderLists.get",
  "initTexture",
  "getCurrentViewport",
  "properties.get",
  ...["useProgram", "bindFramebuffer", "bindTexture", "unbindTexture", "activeTexture"].map((name) => `state.${name}`),
];

const wrapped = new WeakSet<WebGLRenderer>();

function wrapDraws(renderer: WebGLRenderer): void {
  if (wrapped.has(renderer)) return;
  requireVersion("WebGLRenderer");
  requireInternals(renderer, "WebGLRenderer", internals);
  if (Reflect.get(renderer.capabilities, "isWebGL2") === false) {
    failField("options", "material", "Blend modes need WebGL2, and the renderer has only WebGL 1.");
  }
  wrapped.add(renderer);
  const render = renderer.renderBufferDirect.bind(renderer);
  let walk: { readonly of: readonly unknown[]; readonly queue: Queue } | undefined;

  renderer.renderBufferDirect = (camera, scene, geometry, material, object, group) => {
    const blend = blendOf(material);
    if (!blend) {
      walk?.queue.interrupt();
      return render(camera, scene, geometry, material, object, group);
    }
    const of = [renderer.info.render.frame, renderer.getRenderTarget(), scene, camera];
    if (!walk?.of.every((part, at) => part === of[at]))
      walk = { of, queue: new Queue(listOf(renderer, scene, camera)) };
    const draw = { object, geometry, material, group };
    const surface = webglSurface(renderer, camera);
    const plan = walk.queue.plan(draw, blend, surface);
    let isStale = prepare(renderer, material, surface, plan.inHardware);
    const gathered = gather(draw, plan.pieces);
    withBlending(material, plan.blending, () => {
      for (const { regions, instances, groups } of gathered.pieces) {
        if (regions.length > 0) copyRegions(renderer, webglBackdrop(renderer, surface), regions);
        isStale ||= regions.length > 0 || instances !== uniforms.unfixedInstances.value;
        uniforms.unfixedInstances.value = instances;
        // A copy unbinds a texture, and three.js sets a material's uniforms again only when the program changes.
        if (isStale) renderer.state.useProgram(null as unknown as WebGLProgram);
        isStale = false;
        for (const range of groups) render(camera, scene, gathered.geometry, material, object, range as typeof group);
      }
    });
  };
}

/** Where nothing is called before a draw, the first one has begun by the time that the renderer is known. */
function joinFirstDraw(renderer: WebGLRenderer, material: Material): void {
  wrapDraws(renderer);
  const surface = webglSurface(renderer, new Camera());
  prepare(renderer, material, surface, false);
  uniforms.unfixedInstances.value = ALL_INSTANCES;
  copyRegions(renderer, webglBackdrop(renderer, surface), [surface.area]);
}

export const webglHooks: HooksFor = (material, blend) => ({
  after: {
    onBeforeCompile(parameters, renderer) {
      editShaders(parameters, blend);
      if (!callsMaterialBeforeRender && !wrapped.has(renderer)) joinFirstDraw(renderer, material);
    },
    onBeforeRender: wrapDraws,
  },
});
