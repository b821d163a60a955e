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
  @location(1) unfixed_fog: f32,
}

@vertex
fn main(in: VertexIn) -> VertexOut {
  var out: VertexOut;
  gl_Vertex = in.gl_Vertex;
  main_1();
  out.position = vec4f(gl_Position.x, gl_Position.y, (gl_Position.z + gl_Position.w) * 0.5, gl_Position.w);
  out.gl_FrontColor = clamp(gl_FrontColor, vec4f(0.0), vec4f(1.0));
  out.unfixed_fog = gl_Position.w;
  return out;
}

var<private> gl_FragColor: vec4f;
var<private> gl_Color: vec4f;

fn main_1() {
  gl_FragColor = gl_Color;
}

struct FragmentIn {
  @location(0) gl_FrontColor: vec4f,
  @location(1) unfixed_fog: f32,
}

struct FragmentOut {
  @location(0) color0: vec4f,
}

struct Unfixed {
  fogCoefficients: vec2f,
  fogColor: vec3f,
}

@group(0) @binding(0) var<uniform> unfixed: Unfixed;

@fragment
fn main(in: FragmentIn) -> FragmentOut {
  var out: FragmentOut;
  gl_Color = in.gl_FrontColor;
  main_1();
  let t0 = clamp(in.unfixed_fog * unfixed.fogCoefficients.x + unfixed.fogCoefficients.y, 0.0, 1.0);
  out.color0 = vec4f(mix(unfixed.fogColor, clamp(gl_FragColor.xyz, vec3f(0.0), vec3f(1.0)), vec3f(t0)), gl_FragColor.w);
  return out;
}
