import * as THREE from "three";
import { WebGPURenderer } from "three/webgpu";
import { setBlendMode } from "unfixed/three";
import { animate, canvas } from "../page.ts";

function createScene() {
  const scene = new THREE.Scene();
  ["#20295c", "#4a4287", "#96548c", "#d9737a", "#f2a570", "#fbdc9c"].forEach((color, row) => {
    const stripe = new THREE.Mesh(new THREE.PlaneGeometry(8, 1), new THREE.MeshBasicMaterial({ color }));
    scene.add(stripe.translateY(2.5 - row).translateZ(-1));
  });

  const flat = () => new THREE.MeshBasicMaterial({ transparent: true, depthWrite: false });
  const discs = new THREE.InstancedMesh(new THREE.CircleGeometry(0.75, 64), flat(), 3);
  ["#ff5040", "#40e070", "#4090ff"].forEach((color, i) => {
    discs.setMatrixAt(i, new THREE.Matrix4().makeTranslation(0.5 * Math.sin(2.1 * i), 0.5 * Math.cos(2.1 * i), 0));
    discs.setColorAt(i, new THREE.Color(color));
  });
  const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(0.5, 0.15, 96), new THREE.MeshNormalMaterial());
  const ring = new THREE.Mesh(new THREE.RingGeometry(0.4, 0.8, 64), flat());
  ring.material.color.set("#00c8b4");
  discs.position.set(0, 0.9, 0);
  knot.position.set(-0.9, -1.3, 0);
  ring.position.set(1, -1.3, 0);
  return { scene: scene.add(discs, knot, ring), discs, knot, ring };
}

const [before, after] = [createScene(), createScene()];
setBlendMode(after.discs.material, "overlay");
setBlendMode(after.knot.material, "difference");
setBlendMode(after.ring.material, "hue");

const renderer = location.search.includes("webgpu")
  ? await new WebGPURenderer({ canvas, antialias: true }).init()
  : new THREE.WebGLRenderer({ canvas, antialias: true });
renderer.autoClear = false;
renderer.setScissorTest(true);

const camera = new THREE.PerspectiveCamera(35, 318 / 400).translateZ(8);

animate((seconds) => {
  [before, after].forEach(({ scene, discs, knot }, side) => {
    discs.rotation.z = knot.rotation.y = seconds / 2;
    renderer.setViewport(322 * side, 0, 318, 400);
    renderer.setScissor(322 * side, 0, 318, 400);
    renderer.clearDepth();
    renderer.render(scene, camera);
  });
});
