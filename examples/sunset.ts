/** Shaders for a backdrop of 640 by 400 pixels. Draw 3 vertices, with no buffer. */
export const sunset = {
  vertex: `#version 330
    void main() {
      gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
    }`,
  fragment: `#version 330
    out vec4 color;
    void main() {
      vec2 at = gl_FragCoord.xy / 400.0;
      vec3 rgb = mix(vec3(1.0, 0.62, 0.32), vec3(0.2, 0.2, 0.5), smoothstep(0.3, 1.0, at.y));
      rgb = mix(vec3(1.0, 0.93, 0.7), rgb, smoothstep(0.12, 0.125, distance(at, vec2(1.1, 0.52))));
      for (float hill = 1.0; hill < 4.0; hill++) {
        float top = 0.56 - 0.13 * hill + 0.05 * sin(at.x * (3.0 + hill) + 2.0 * hill) + 0.01 * sin(at.x * 17.0);
        rgb = mix(vec3(0.7, 0.32, 0.42) / hill, rgb, smoothstep(top, top + 0.004, at.y));
      }
      color = vec4(rgb, 1.0);
    }`,
};
