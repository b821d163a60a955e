// The scripts in the OpenGL tab's list.

const triangle = `gl.clearColor(0.1, 0.11, 0.2, 1);
gl.clear(gl.COLOR_BUFFER_BIT);

gl.begin(gl.TRIANGLES);
gl.color3f(1, 0.2, 0.2);
gl.vertex2f(-0.8, -0.7);
gl.color3f(0.2, 1, 0.4);
gl.vertex2f(0.8, -0.7);
gl.color3f(0.3, 0.4, 1);
gl.vertex2f(0, 0.8);
gl.end();
`;

const cube = `gl.enable(gl.DEPTH_TEST);
gl.enable(gl.LIGHTING);
gl.enable(gl.LIGHT0);
gl.enable(gl.COLOR_MATERIAL);
gl.lightfv(gl.LIGHT0, gl.POSITION, [0.4, 0.6, 1, 0]);
gl.lightfv(gl.LIGHT0, gl.AMBIENT, [0.2, 0.2, 0.2, 1]);
gl.clearColor(0.1, 0.11, 0.2, 1);

gl.matrixMode(gl.PROJECTION);
gl.frustum(-1, 1, -1, 1, 3, 10);
gl.matrixMode(gl.MODELVIEW);

animate((seconds) => {
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.loadIdentity();
  gl.translatef(0, 0, -6);
  gl.rotatef(40 + 30 * seconds, 1, 1, 0.2);

  for (let face = 0; face < 6; face++) {
    if (face < 4) gl.rotatef(90, 0, 1, 0);
    else gl.rotatef(face === 4 ? 90 : 180, 1, 0, 0);
    gl.color3f(1 - face / 7, 0.6, 0.2 + face / 7);
    gl.begin(gl.QUADS);
    gl.normal3f(0, 0, 1);
    gl.vertex3f(-1, -1, 1);
    gl.vertex3f(1, -1, 1);
    gl.vertex3f(1, 1, 1);
    gl.vertex3f(-1, 1, 1);
    gl.end();
  }
});
`;

const floor = `const texels = [255, 240, 200, 255, 200, 70, 60, 255, 200, 70, 60, 255, 255, 240, 200, 255];
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(texels));
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
gl.enable(gl.TEXTURE_2D);

const sky = [0.6, 0.7, 0.9, 1];
gl.enable(gl.FOG);
gl.fogf(gl.FOG_DENSITY, 0.15);
gl.fogfv(gl.FOG_COLOR, sky);
gl.clearColor(...sky);
gl.clear(gl.COLOR_BUFFER_BIT);

gl.matrixMode(gl.PROJECTION);
gl.frustum(-1, 1, -1.5, 0.5, 1, 50);

gl.begin(gl.QUADS);
for (const [x, z] of [[-40, -1], [40, -1], [40, -40], [-40, -40]]) {
  gl.texCoord2f(x / 2, z / 2);
  gl.vertex3f(x, -2, z);
}
gl.end();
`;

const marks = `gl.clearColor(0.1, 0.11, 0.2, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.color3f(1, 0.6, 0.2);
gl.rectf(-0.8, -0.8, 0.3, 0.3);

gl.enable(gl.COLOR_LOGIC_OP);
gl.logicOp(gl.XOR);
gl.color3f(0.3, 0.8, 1);
gl.rectf(-0.3, -0.3, 0.8, 0.8);
gl.disable(gl.COLOR_LOGIC_OP);

gl.enable(gl.LINE_STIPPLE);
gl.lineStipple(2, 0x0fff);
gl.lineWidth(6);
gl.color3f(1, 1, 1);
gl.begin(gl.LINE_LOOP);
for (let i = 0; i < 5; i++) {
  gl.vertex2f(0.9 * Math.sin(0.8 * Math.PI * i), 0.9 * Math.cos(0.8 * Math.PI * i));
}
gl.end();
`;

export const presets = {
  Triangle: { script: triangle },
  "Lit cube": { script: cube },
  "Texture and fog": { script: floor },
  "Logic op and wide lines": { script: marks },
};
