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
  @location(1) bitmapCoordinate: vec2f,
}

struct VertexOut {
  @builtin(position) position: vec4f,
  @location(0) gl_FrontColor: vec4f,
  @location(1) unfixed_bitmap_coord: vec2f,
}

@vertex
fn main(in: VertexIn) -> VertexOut {
  var out: VertexOut;
  gl_Vertex = in.gl_Vertex;
  main_1();
  out.position = vec4f(gl_Position.x, gl_Position.y, (gl_Position.z + gl_Position.w) * 0.5, gl_Position.w);
  out.gl_FrontColor = clamp(gl_FrontColor, vec4f(0.0), vec4f(1.0));
  out.unfixed_bitmap_coord = in.bitmapCoordinate;
  return out;
}

var<private> gl_FragColor: vec4f;
var<private> gl_Color: vec4f;

fn main_1() {
  gl_FragColor = gl_Color;
}

struct FragmentIn {
  @location(0) gl_FrontColor: vec4f,
  @location(1) unfixed_bitmap_coord: vec2f,
}

struct FragmentOut {
  @location(0) color0: vec4f,
}

@group(0) @binding(0) var bitmap: texture_2d<f32>;

@fragment
fn main(in: FragmentIn) -> FragmentOut {
  var out: FragmentOut;
  let t0 = vec2f(textureDimensions(bitmap, 0));
  let t1 = textureLoad(bitmap, vec2i(clamp(in.unfixed_bitmap_coord * t0, vec2f(0.0), t0 - 1.0)), 0).w;
  if t1 != 0.0 {
    discard;
  }
  gl_Color = in.gl_FrontColor;
  main_1();
  out.color0 = gl_FragColor;
  return out;
}
