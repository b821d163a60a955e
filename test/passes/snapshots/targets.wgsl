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

@group(0) @binding(0) var destination0: texture_2d<f32>;

fn merge(src: vec4f, dst: vec4f) -> vec4f {
  let t0 = vec4i(round(clamp(src, vec4f(0.0), vec4f(1.0)) * 255.0));
  let t1 = vec4i(round(clamp(dst, vec4f(0.0), vec4f(1.0)) * 255.0));
  return vec4f((t0 ^ t1) & vec4i(255)) / 255.0;
}

@fragment
fn main(in: FragmentIn) -> FragmentOut {
  var out: FragmentOut;
  gl_Color = in.gl_FrontColor;
  main_1();
  out.color0 = merge(gl_FragColor, textureLoad(destination0, vec2i(in.frag_coord.xy), 0));
  return out;
}
