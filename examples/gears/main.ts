import { createContext } from "unfixed/gl";
import { animate, canvas, slider } from "../page.ts";
import { drawGear } from "./gear.ts";

const gl = await createContext({ canvas, antialias: true });

const gears = [
  { hole: 1, radius: 4, width: 1.2, teeth: 20, x: -3, y: -2, speed: 1, phase: 0, paint: [0.9, 0.2, 0.15, 1] },
  { hole: 0.5, radius: 2, width: 2, teeth: 10, x: 3.1, y: -2, speed: -2, phase: -9, paint: [0.15, 0.8, 0.35, 1] },
  { hole: 1.2, radius: 2, width: 0.8, teeth: 10, x: -3.1, y: 4.2, speed: -2, phase: -25, paint: [0.25, 0.4, 1, 1] },
].map((gear) => {
  const list = gl.genLists(1);
  gl.newList(list, gl.COMPILE);
  gl.materialfv(gl.FRONT, gl.AMBIENT_AND_DIFFUSE, gear.paint);
  drawGear(gl, gear);
  gl.endList();
  return { ...gear, list };
});

gl.clearColor(0.05, 0.06, 0.09, 1);
gl.shadeModel(gl.FLAT);
gl.lightfv(gl.LIGHT0, gl.POSITION, [0.4, 0.5, 0.9, 0]);
gl.lightModeli(gl.LIGHT_MODEL_TWO_SIDE, gl.TRUE);
gl.materialfv(gl.BACK, gl.AMBIENT_AND_DIFFUSE, [1, 0.8, 0.35, 1]);
for (const capability of [gl.LIGHTING, gl.LIGHT0, gl.NORMALIZE, gl.DEPTH_TEST, gl.CLIP_PLANE0]) gl.enable(capability);

gl.matrixMode(gl.PROJECTION);
gl.frustum(-1.6, 1.6, -1, 1, 5, 55);
gl.matrixMode(gl.MODELVIEW);

animate((seconds) => {
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.loadIdentity();
  gl.clipPlane(gl.CLIP_PLANE0, [0.3, 0.3, -0.9, slider() - 36]);
  gl.translatef(1, -0.3, -40);
  gl.rotatef(20, 1, 0, 0);
  gl.rotatef(30, 0, 1, 0);
  for (const { x, y, speed, phase, list } of gears) {
    gl.pushMatrix();
    gl.translatef(x, y, 0);
    gl.rotatef(phase + 25 * speed * seconds, 0, 0, 1);
    gl.callList(list);
    gl.popMatrix();
  }
  gl.swapBuffers();
});
