var<private> gl_Position: vec4f;
var<private> gl_Vertex: vec4f;
var<private> gl_FrontColor: vec4f;
var<private> gl_BackColor: vec4f;

fn main_1() {
  gl_Position = gl_Vertex;
  gl_FrontColor = vec4f(1.0, 0.0, 0.2, 0.4);
  gl_BackColor = vec4f(0.0, 1.0, 0.2, 0.4);
}

struct VertexIn {
  @builtin(vertex_index) vertex_index: u32,
}

struct VertexOut {
  @builtin(position) position: vec4f,
  @location(0) gl_FrontColor: vec4f,
}

struct Unfixed {
  firstWord0: u32,
  pointSizeLimits: vec2f,
  viewportSize: vec2f,
}

@group(0) @binding(0) var<uniform> unfixed: Unfixed;
@group(0) @binding(1) var<storage> vertices0: array<u32>;

@vertex
fn main(in: VertexIn) -> VertexOut {
  var out: VertexOut;
  let t0 = unfixed.firstWord0 + in.vertex_index / 6u * 4u;
  gl_Vertex = vec4f(bitcast<f32>(vertices0[t0]), bitcast<f32>(vertices0[t0 + 1u]), bitcast<f32>(vertices0[t0 + 2u]), bitcast<f32>(vertices0[t0 + 3u]));
  main_1();
  let t1 = vec2u(50u, 44u) >> vec2u(in.vertex_index - in.vertex_index / 6u * 6u);
  let t2 = vec2f(t1 & vec2u(1u)) * 2.0 - 1.0;
  let t3 = min(max(1.0, unfixed.pointSizeLimits.x), unfixed.pointSizeLimits.y) / unfixed.viewportSize;
  let t4 = vec4f(gl_Position.xy + t2 * (t3 * gl_Position.w), gl_Position.zw);
  out.position = vec4f(t4.x, t4.y, (t4.z + t4.w) * 0.5, t4.w);
  out.gl_FrontColor = clamp(gl_FrontColor, vec4f(0.0), vec4f(1.0));
  return out;
}

var<private> gl_FragColor: vec4f;
var<private> gl_Color: vec4f;

fn main_1() {
  gl_FragColor = gl_Color;
}

struct FragmentIn {
  @location(0) gl_FrontColor: vec4f,
}

struct FragmentOut {
  @location(0) color0: vec4f,
}

@fragment
fn main(in: FragmentIn) -> FragmentOut {
  var out: FragmentOut;
  gl_Color = in.gl_FrontColor;
  main_1();
  out.color0 = gl_FragColor;
  return out;
}
