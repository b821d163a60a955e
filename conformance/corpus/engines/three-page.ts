// Runs in the page.
import { ShaderMaterial, WebGLRenderer } from "three";
import * as three from "three/webgpu";
import type { EngineProgram } from "../shaders.ts";

const programs: EngineProgram[] = [];
let name = "";

/** Notes what reaches each API. Nothing is drawn, because a software driver takes seconds over each big shader. */
function listen() {
  const gl = WebGL2RenderingContext.prototype;
  const { linkProgram } = gl;
  gl.linkProgram = function (program) {
    const [vertex, fragment] = [this.VERTEX_SHADER, this.FRAGMENT_SHADER].map((type) => {
      const shader = this.getAttachedShaders(program)!.find(
        (s) => this.getShaderParameter(s, this.SHADER_TYPE) === type,
      );
      return this.getShaderSource(shader!)!;
    });
    programs.push({ name, language: "glsl", vertex, fragment });
    linkProgram.call(this, program);
  };
  gl.drawArrays = gl.drawElements = gl.drawArraysInstanced = gl.drawElementsInstanced = () => {};

  const device = GPUDevice.prototype;
  const { createShaderModule, createRenderPipeline } = device;
  const sources = new Map<GPUShaderModule | undefined, string>();
  device.createShaderModule = function (descriptor) {
    const module = createShaderModule.call(this, descriptor);
    sources.set(module, descriptor.code);
    return module;
  };
  device.createRenderPipeline = function (descriptor) {
    const [vertex, fragment] = [descriptor.vertex, descriptor.fragment].map((stage) => sources.get(stage?.module));
    programs.push({ name, language: "wgsl", vertex, fragment });
    return createRenderPipeline.call(this, descriptor);
  };
  GPUQueue.prototype.submit = () => undefined;
}

function createObjects() {
  const map = new three.DataTexture(new Uint8Array(4));
  map.needsUpdate = true;
  const box = new three.BoxGeometry();
  const mesh = (material: three.Material) => new three.Mesh(box, material);

  const morphing = box.clone();
  morphing.morphAttributes = { position: [box.attributes.position], normal: [box.attributes.normal] };
  const jointed = box.clone();
  const perVertex = () => new three.BufferAttribute(new Float32Array(4 * box.attributes.position.count), 4);
  jointed.setAttribute("skinIndex", perVertex()).setAttribute("skinWeight", perVertex());
  const skinned = new three.SkinnedMesh(jointed, new three.MeshStandardMaterial());
  skinned.bind(new three.Skeleton([new three.Bone()]));

  const layers = { clearcoat: 1, sheen: 1, iridescence: 1, anisotropy: 1 };
  return {
    basic: mesh(new three.MeshBasicMaterial({ map, alphaTest: 0.5 })),
    lambert: mesh(new three.MeshLambertMaterial({ map, flatShading: true })),
    phong: mesh(new three.MeshPhongMaterial({ map, bumpMap: map, specularMap: map, side: three.DoubleSide })),
    toon: mesh(new three.MeshToonMaterial({ gradientMap: map, alphaHash: true })),
    matcap: mesh(new three.MeshMatcapMaterial({ matcap: map })),
    normal: mesh(new three.MeshNormalMaterial({ normalMap: map, displacementMap: map })),
    standard: mesh(new three.MeshStandardMaterial({ map, normalMap: map, aoMap: map, roughnessMap: map })),
    physical: mesh(new three.MeshPhysicalMaterial({ ...layers, map, clearcoatNormalMap: map })),
    glass: mesh(new three.MeshPhysicalMaterial({ transmission: 1, thickness: 1, dispersion: 1 })),
    shadow: mesh(new three.ShadowMaterial()),
    skinned,
    morphing: new three.Mesh(morphing, new three.MeshLambertMaterial()),
    instanced: new three.InstancedMesh(box, new three.MeshPhongMaterial(), 2),
    points: new three.Points(box, new three.PointsMaterial({ map })),
    sprite: new three.Sprite(new three.SpriteMaterial({ map })),
    dashed: new three.Line(box.toNonIndexed(), new three.LineDashedMaterial()).computeLineDistances(),
  };
}

/** Renders each object alone, in fog and under every kind of light that casts a shadow. */
function renderEach(renderer: WebGLRenderer | three.WebGPURenderer, prefix: string, objects: object) {
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = three.ACESFilmicToneMapping;
  const scene = new three.Scene();
  scene.fog = new three.FogExp2(0);
  scene.add(new three.HemisphereLight());
  for (const Light of [three.DirectionalLight, three.PointLight, three.SpotLight]) {
    scene.add(Object.assign(new Light(), { castShadow: true }));
  }
  for (const [key, object] of Object.entries(objects)) {
    name = prefix + key;
    scene.add(Object.assign(object, { castShadow: true, receiveShadow: true, frustumCulled: false }));
    renderer.render(scene, new three.PerspectiveCamera());
    scene.remove(object);
  }
}

export async function capture(addons: (three.ShaderMaterialParameters & { name: string })[]) {
  listen();
  const effects = addons.map((shader) => {
    const material = new ShaderMaterial({ ...shader, defines: shader.defines ?? {} });
    return [shader.name, new three.Mesh(new three.PlaneGeometry(), material)];
  });
  renderEach(new WebGLRenderer(), "", { ...createObjects(), ...Object.fromEntries(effects) });
  for (const forceWebGL of [true, false]) {
    renderEach(await new three.WebGPURenderer({ forceWebGL }).init(), "node-", createObjects());
  }
  return programs;
}
