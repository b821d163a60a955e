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
  @location(1) unfixed_clip0: f32,
}

struct Unfixed {
  clipPlanes: array<vec4f, 1>,
}

@group(0) @binding(0) var<uniform> unfixed: Unfixed;

@vertex
fn main(in: VertexIn) -> VertexOut {
  var out: VertexOut;
  gl_Vertex = in.gl_Vertex;
  main_1();
  out.position = vec4f(gl_Position.x, gl_Position.y, (gl_Position.z + gl_Position.w) * 0.5, gl_Position.w);
  out.gl_FrontColor = clamp(gl_FrontColor, vec4f(0.0), vec4f(1.0));
  out.unfixed_clip0 = dot(unfixed.clipPlanes[0], gl_Position);
  return out;
}

var<private> gl_FragColor: vec4f;
var<private> gl_Color: vec4f;

fn main_1() {
  gl_FragColor = gl_Color;
}

struct FragmentIn {
  @location(0) gl_FrontColor: vec4f,
  @location(1) unfixed_clip0: f32,
}

struct FragmentOut {
  @location(0) color0: vec4f,
}

@fragment
fn main(in: FragmentIn) -> FragmentOut {
  var out: FragmentOut;
  if in.unfixed_clip0 < 0.0 {
    discard;
  }
  gl_Color = in.gl_FrontColor;
  main_1();
  out.color0 = gl_FragColor;
  return out;
}
