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
  @location(0) gl_Vertex: vec4f,
}

struct VertexOut {
  @builtin(position) position: vec4f,
  @location(0) gl_FrontColor: vec4f,
}

@vertex
fn main(in: VertexIn) -> VertexOut {
  var out: VertexOut;
  gl_Vertex = in.gl_Vertex;
  main_1();
  out.position = vec4f(gl_Position.x, gl_Position.y, (gl_Position.z + gl_Position.w) * 0.5, gl_Position.w);
  out.gl_FrontColor = clamp(gl_FrontColor, vec4f(0.0), vec4f(1.0));
  return out;
}

var<private> gl_FragColor: vec4f;
var<private> gl_Color: vec4f;

fn main_1() {
  gl_FragColor = gl_Color;
}

struct FragmentIn {
  @builtin(position) frag_coord: vec4f,
  @location(0) gl_FrontColor: vec4f,
}

struct FragmentOut {
  @location(0) color0: vec4f,
}

struct Unfixed {
  targetSize: vec2f,
  stipple: array<vec4u, 32>,
}

@group(0) @binding(0) var<uniform> unfixed: Unfixed;

@fragment
fn main(in: FragmentIn) -> FragmentOut {
  var out: FragmentOut;
  let t0 = vec4f(in.frag_coord.x, unfixed.targetSize.y - in.frag_coord.y, in.frag_coord.zw).xy;
  let t1 = vec2u(floor(t0) + 0.5) & vec2u(31u);
  let t2 = (unfixed.stipple[i32(t1.y)].x >> (31u - t1.x)) & 1u;
  if t2 == 0u {
    discard;
  }
  gl_Color = in.gl_FrontColor;
  main_1();
  out.color0 = gl_FragColor;
  return out;
}
