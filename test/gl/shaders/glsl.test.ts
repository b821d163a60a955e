import { describe, expect, test } from "vitest";
import { ask, errorsOf, generate, pixelSpace } from "../support/kit.ts";
import { matchesMesa, playOnBackends, type Gl } from "../support/oracle.ts";
import { compile, dice, fill, inCells, link, noisyTexture, readText, use, variedState } from "./kit.ts";

const plainVertex = "void main() { gl_Position = gl_Vertex; }";
const white = "void main() { gl_FragColor = vec4(1.0); }";

const each = (prefixes: string, suffixes: string) =>
  prefixes.split(" ").flatMap((prefix) => suffixes.split(" ").map((suffix) => `gl_${prefix}${suffix}`));

/** An expression of four numbers for each built-in uniform. */
const builtIns = [
  ...each(
    "ModelViewMatrix ProjectionMatrix ModelViewProjectionMatrix",
    "[1] Inverse[1] Transpose[1] InverseTranspose[1]",
  ),
  ...each("TextureMatrix", "[1][2] Inverse[1][2] Transpose[1][2] InverseTranspose[1][2]"),
  ...each("FrontMaterial BackMaterial", ".emission .ambient .diffuse .specular"),
  ...each("LightSource[3] LightSource[n]", ".ambient .diffuse .specular .position"),
  ...each("FrontLightProduct[0] BackLightProduct[n]", ".ambient .diffuse .specular").map((name) => `${name}.rgbr`),
  ...each("FrontLightModelProduct BackLightModelProduct", ".sceneColor"),
  ...each("EyePlaneR ObjectPlaneR TextureEnvColor", "[1] [n-2]"),
  ...["gl_ClipPlane[2]", "gl_LightModel.ambient", "gl_Fog.color", "gl_LightSource[3].halfVector.xyzx"],
  "vec4(normal, gl_FrontMaterial.shininess)",
  "vec4(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff, gl_BackMaterial.shininess)",
  "vec4(gl_Fog.density, gl_Fog.start, gl_Fog.end / 4.0, gl_Fog.scale)",
  "vec4(gl_LightSource[3].spotDirection, gl_LightSource[3].spotCosCutoff)",
  "vec4(gl_LightSource[0].spotExponent, gl_LightSource[0].spotCutoff / 90.0, gl_LightSource[0].linearAttenuation, gl_LightSource[0].quadraticAttenuation)",
  "vec4(gl_Point.size, gl_Point.sizeMin, gl_Point.sizeMax, gl_Point.distanceLinearAttenuation)",
];

/** A fragment shader that shows each expression in a column of pixels. */
const showing = (values: string[], declarations: string) => `#version 120
  ${declarations}
  void main() {
    int x = int(gl_FragCoord.x);
    vec4 v = vec4(0.0);
    ${values.map((value, i) => `if (x == ${i}) v = vec4(${value});`).join("\n")}
    gl_FragColor = v * 0.5 + 0.25;
  }`;

describe("drawing", () => {
  test("every built-in uniform follows the state", () =>
    matchesMesa(
      (gl) => {
        const vertex = "varying vec3 normal; void main() { gl_Position = gl_Vertex; normal = gl_NormalMatrix[1]; }";
        const program = use(gl, vertex, showing(builtIns, "uniform int n; varying vec3 normal;"));
        gl.uniform1i(gl.getUniformLocation(program, "n"), 3);
        for (const row of [0, 1]) {
          variedState(gl, row);
          if (row) gl.multMatrixf(Float32Array.of(1, 0, 0, 0.3, 0, 1, 0, -0.4, 0, 0, 1, 0.2, 0, 0, 0, 1));
          gl.viewport(0, row, 64, 1);
          fill(gl);
        }
        // A material follows the colour at once.
        gl.enable(gl.COLOR_MATERIAL);
        gl.color4f(0.1, 0.9, 0.3, 0.5);
        // Fog whose range is empty has a scale without bound.
        gl.fogf(gl.FOG_START, 3);
        gl.viewport(0, 2, 64, 1);
        fill(gl);
      },
      { width: 64, height: 4, tolerance: 1 },
    ));

  test.each([undefined, "void main() { gl_Position = gl_Vertex; }"])(
    "a tracked material has the colour of each block, after the vertex shader %s",
    (vertex) =>
      matchesMesa((gl) => {
        use(gl, vertex, "void main() { gl_FragColor = gl_FrontMaterial.diffuse; }");
        gl.enable(gl.COLOR_MATERIAL);
        inCells(gl, [() => (gl.color3f(1, 0, 0), fill(gl)), () => (gl.color3f(0, 1, 0), fill(gl))]);
      }),
  );

  test("a varying that nothing writes may be read to no effect", () =>
    matchesMesa((gl) => {
      const fragment = "varying vec3 a, b; void main() { vec3 n = normalize(a); n *= b; gl_FragColor = vec4(0.6); }";
      use(gl, "varying vec3 a; void main() { gl_Position = gl_Vertex; }", fragment);
      fill(gl);
    }));

  test("a sampler whose lookup has no effect may share a unit with one of another type", () =>
    matchesMesa((gl) => {
      noisyTexture(gl, gl.TEXTURE_2D);
      const main = "void main() { vec4 sky = textureCube(b, vec3(1)); gl_FragColor = texture2D(a, vec2(0.125)); }";
      use(gl, undefined, `uniform sampler2D a; uniform samplerCube b; ${main}`);
      fill(gl);
    }));

  test("a vertex shader that gives no fog coordinate and no size has no fog, and the state's size", () =>
    matchesMesa((gl) => {
      use(gl, "void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(0.8); }");
      for (const name of [gl.FOG, gl.VERTEX_PROGRAM_POINT_SIZE]) gl.enable(name);
      gl.pointSize(6);
      gl.begin(gl.POINTS);
      gl.vertex3f(0, 0, 0.5);
      gl.end();
    }));

  test("uniforms of every type, arrays and structs hold what they are given", () =>
    matchesMesa(
      (gl) => {
        const declarations = `struct S { float f; vec3 v[2]; sampler2D t; }; uniform S s[2];
          uniform float a[3]; uniform ivec2 i; uniform bvec3 b; uniform mat3 m[2]; uniform mat2x3 n; uniform mat4 big;
          uniform vec2 preset = vec2(0.25, 0.75); uniform sampler2D ts[2];`;
        const values = [
          "s[1].f, s[1].v[1]",
          "a[0], a[1], a[2], 1",
          "i, preset",
          "b, 1",
          "m[1][2], 1",
          "m[0][1], 1",
          "n[1], 1",
          "big[2]",
        ];
        const lookups = ["texture2D(ts[1], vec2(0.1))", "texture2D(s[1].t, vec2(0.1))"];
        const program = use(gl, plainVertex, showing([...values, ...lookups], declarations));
        const at = (name: string) => gl.getUniformLocation(program, name);
        const { numbers } = dice(1);
        for (const unit of [3, 12]) {
          gl.activeTexture(gl.TEXTURE0 + unit);
          noisyTexture(gl, gl.TEXTURE_2D, { seed: unit, filter: gl.NEAREST });
        }
        for (const row of [0, 1]) {
          gl.uniform1f(at("s[1].f"), row);
          gl.uniform3fv(at("s[1].v"), 2, numbers(6));
          gl.uniform1fv(at("a[1]"), 5, numbers(5));
          gl.uniform2i(at("i"), row, 1 - row);
          gl.uniform3f(at("b"), 0, row * 0.1, -2);
          gl.uniformMatrix3fv(at("m"), 2, row, numbers(18));
          gl.uniformMatrix2x3fv(at("n"), 1, row, numbers(6));
          gl.uniformMatrix4fv(at("big"), 1, row, numbers(16));
          gl.uniform1iv(at("ts"), 2, Int32Array.of(0, row ? 3 : 12));
          gl.uniform1i(at("s[1].t"), row ? 12 : 3);
          gl.viewport(0, row, 16, 1);
          fill(gl);
        }
        const read = (name: string, count: number) => ask(gl, "getUniformfv", [program, at(name)], count);
        return [
          read("n", 6),
          read("a[2]", 1),
          read("b", 3),
          read("preset", 2),
          ask(gl, "getUniformiv", [program, at("ts[1]")]),
        ];
      },
      { width: 16, height: 2, tolerance: 1 },
    ));

  test("either stage mixes with a fixed one", () =>
    matchesMesa((gl) => {
      noisyTexture(gl, gl.TEXTURE_2D);
      gl.enable(gl.TEXTURE_2D);
      gl.enable(gl.FOG);
      gl.color3f(0.9, 0.6, 0.3);
      const vertex = (rest: string) => `void main() {
        gl_Position = ftransform(); gl_TexCoord[0] = gl_MultiTexCoord0 * 2.0; gl_FogFragCoord = 0.5; ${rest} }`;
      inCells(gl, [
        () => (use(gl, vertex("gl_FrontColor = gl_Color.bgra;")), fill(gl)),
        () => (use(gl, vertex("")), fill(gl)),
        () => {
          use(gl, vertex("gl_FrontColor = gl_Color; gl_BackColor = gl_Color.brga;"));
          gl.enable(gl.VERTEX_PROGRAM_TWO_SIDE);
          gl.frontFace(gl.CW);
          fill(gl);
        },
        () => {
          use(gl, undefined, "void main() { gl_FragColor = gl_Color * gl_TexCoord[0] + gl_FogFragCoord; }");
          gl.enable(gl.LIGHTING);
          gl.enable(gl.LIGHT0);
          fill(gl, undefined, -0.25);
        },
        () => (gl.useProgram(0), fill(gl)),
      ]);
    }));

  test("generic attributes, matrices among them, go where they are bound", () =>
    matchesMesa((gl) => {
      const vertex = `attribute vec2 place; attribute mat2 m; attribute vec3 tint; varying vec4 c;
        void main() { gl_Position = vec4(place, 0.0, 1.0); c = vec4(m * tint.xy, tint.z, 1.0); }`;
      const program = use(gl, vertex, "varying vec4 c; void main() { gl_FragColor = c; }", { place: 0, m: 6 });
      gl.vertexAttrib2f(6, 0.5, 0.25);
      gl.vertexAttrib3f(gl.getAttribLocation(program, "tint"), 1, 0.5, 0.75);
      fill(gl, (x, y) => gl.vertexAttrib2f(7, x, y));
      return ["place", "m", "absent", "gl_Vertex"].map((name) => gl.getAttribLocation(program, name));
    }));

  test("attribute 0 has a current value", () =>
    matchesMesa((gl) => {
      const vertex =
        "attribute vec2 place; attribute vec4 tint; varying vec4 c; void main() { gl_Position = vec4(place, 0, 1); c = tint; }";
      use(gl, vertex, "varying vec4 c; void main() { gl_FragColor = c; }", { tint: 0, place: 1 });
      gl.vertexAttribPointer(1, 2, gl.FLOAT, 0, 0, Float32Array.of(-1, -1, 3, -1, -1, 3));
      gl.enableVertexAttribArray(1);
      inCells(
        gl,
        [0.2, 0.8].map((red) => () => (gl.vertexAttrib2f(0, red, 0.4), gl.drawArrays(gl.TRIANGLES, 0, 3))),
      );
    }));

  test("several objects link into a stage, and a shader sizes and clips points", () =>
    matchesMesa((gl) => {
      pixelSpace(gl);
      const main =
        "float size(); void main() { gl_Position = ftransform(); gl_ClipVertex = gl_Vertex; gl_PointSize = size(); }";
      use(
        gl,
        [main, "float size() { return 6.0; }"],
        "#version 120\nvoid main() { gl_FragColor = vec4(gl_PointCoord, 1, 1); }",
      );
      gl.enable(gl.POINT_SPRITE);
      gl.clipPlane(gl.CLIP_PLANE1, Float64Array.of(-1, 0, 0, 16));
      gl.enable(gl.CLIP_PLANE1);
      gl.pointSize(2);
      for (const y of [8, 24]) {
        gl.begin(gl.POINTS);
        for (const x of [8, 24]) gl.vertex2f(x, y);
        gl.end();
        gl.enable(gl.VERTEX_PROGRAM_POINT_SIZE);
      }
    }));

  test("the raster position runs the vertex shader", () =>
    matchesMesa(
      (gl) => {
        const program = use(
          gl,
          `#version 120
          uniform float weights[4]; uniform int count; struct Pair { vec2 a; mat2 m; };
          void grow(inout Pair p, float by) { p.a.yx += p.m * vec2(by, 1); p.m[1][0] *= by; }
          void main() {
            Pair p = Pair(gl_Vertex.xy, mat2(0.1, 0.2, 0.3, 0.1));
            for (int i = 0; i < 9; i++) { if (i == 1) continue; if (i >= count) break; grow(p, weights[i]); }
            gl_Position = vec4(p.a * 0.5, 0, 1);
            gl_FrontColor = vec4(p.m[1], count > 2 ? gl_LightSource[count - 4].diffuse.r : 0.0, 7);
          }`,
        );
        gl.uniform1fv(gl.getUniformLocation(program, "weights"), 4, Float32Array.of(0.5, 9, 0.25, 0.75));
        gl.uniform1i(gl.getUniformLocation(program, "count"), 4);
        gl.rasterPos2f(0.1, -0.3);
        return [gl.CURRENT_RASTER_POSITION, gl.CURRENT_RASTER_COLOR].map((name) => ask(gl, "getFloatv", [name], 4));
      },
      { precision: 1e-3 },
    ));
});

function listActive(gl: Gl, program: number, what: string, count: number) {
  return Array.from({ length: ask(gl, "getProgramiv", [program, count])[0] }, (_, i) => {
    const [length, size, type, name] = [new Int32Array(1), new Int32Array(1), new Uint32Array(1), new Uint8Array(64)];
    gl[what](program, i, 64, length, size, type, name);
    return `${String.fromCharCode(...name.subarray(0, length[0]))} ${size} ${type}`;
  }).sort();
}

describe("objects", () => {
  test("active uniforms and attributes", () =>
    matchesMesa((gl) => {
      const vertex = `attribute mat3 m; attribute float unused; uniform vec2 list[3]; uniform bool idle; uniform float part[9];
        struct L { vec4 color; int n; }; uniform L lights[2]; uniform int i;
        void main() { gl_Position = vec4(m[i], list[i].x + part[4]) + gl_Vertex + lights[i].color * float(lights[i].n); }`;
      const program = use(
        gl,
        vertex,
        "uniform sampler2DShadow s; void main() { gl_FragColor = shadow2D(s, vec3(0.0)); }",
      );
      const found = ["list", "list[0]", "list[2]", "list[3]", "idle", "lights[1].n", "lights", "i[1]", "gl_Fog.color"];
      return [
        listActive(gl, program, "getActiveUniform", gl.ACTIVE_UNIFORMS),
        listActive(gl, program, "getActiveAttrib", gl.ACTIVE_ATTRIBUTES),
        ask(gl, "getProgramiv", [program, gl.ACTIVE_UNIFORM_MAX_LENGTH]),
        [...found, "part[4]", "part[5]"].map((name) => gl.getUniformLocation(program, name) >= 0),
      ];
    }));

  test("what compiles, and what links", () =>
    matchesMesa((gl) => {
      const compiles = [
        "void f();",
        "void main() { x; }",
        "in vec4 a;",
        "float a[] = float[](1.0);",
        "#version 120\nfloat a = 1;",
      ];
      const links: (string | undefined)[][] = [
        [plainVertex, white],
        [undefined, undefined],
        ["void main() {}", white],
        ["void f(); void main() { f(); gl_Position = gl_Vertex; }", white],
        [plainVertex, "varying float v; void main() { gl_FragColor = vec4(v); }"],
        ["uniform int u; " + plainVertex, "uniform float u; " + white],
        ["varying float v; " + plainVertex, "varying float v; void main() { gl_FragColor = vec4(v); }"],
        [plainVertex, "varying float v; void main() { float a = v, b = 2.0 * a; gl_FragColor = vec4(b); }"],
        [plainVertex, "varying float v; void main() { float a = v; if (a > 0.0) discard; gl_FragColor = vec4(1); }"],
        ["oops", white],
      ];
      return [
        compiles.map((text) => ask(gl, "getShaderiv", [compile(gl, gl.VERTEX_SHADER, text), gl.COMPILE_STATUS])),
        links.map(([vertex, fragment]) => ask(gl, "getProgramiv", [link(gl, vertex, fragment), gl.LINK_STATUS])),
      ];
    }));

  test("a deleted object lives while it is attached or in use, and a failed link keeps what draws", () =>
    matchesMesa((gl) => {
      const shader = compile(gl, gl.FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(0.2, 0.4, 0.6, 1.0); }");
      const program = gl.createProgramObjectARB();
      gl.attachObjectARB(program, shader);
      gl.linkProgram(program);
      gl.useProgram(program);
      gl.shaderSource(shader, 2, ["bro", "ken!!"], Int32Array.of(-1, 3));
      gl.compileShader(shader);
      gl.linkProgram(program);
      gl.deleteShader(shader);
      gl.deleteObjectARB(program);
      fill(gl);
      const seen = [
        readText(gl, "getShaderSource", shader),
        ask(gl, "getObjectParameterivARB", [shader, gl.OBJECT_DELETE_STATUS_ARB]),
        ask(gl, "getObjectParameterfvARB", [program, gl.OBJECT_TYPE_ARB]),
        gl.getHandleARB(gl.PROGRAM_OBJECT_ARB) === program,
        [gl.isShader(shader), gl.isProgram(program), gl.isProgram(shader)],
      ];
      gl.useProgram(0);
      return [seen, gl.isShader(shader), gl.isProgram(program)];
    }));

  test("errors", () =>
    matchesMesa((gl) => {
      const fragment = `uniform vec2 v; uniform int i; uniform sampler2D a; uniform sampler3D b;
        void main() { gl_FragColor = texture2D(a, v) + texture3D(b, vec3(i)); }`;
      const program = link(gl, plainVertex, fragment);
      const [shader, unlinked] = [compile(gl, gl.VERTEX_SHADER, ""), gl.createProgram()];
      const [v, i, a, b] = [..."viab"].map((name) => gl.getUniformLocation(program, name));
      const validity = () => (gl.validateProgram(program), ask(gl, "getProgramiv", [program, gl.VALIDATE_STATUS]));
      const errors = errorsOf(gl, [
        () => gl.uniform1i(i, 0),
        () => gl.useProgram(unlinked),
        () => gl.useProgram(shader),
        () => gl.useProgram(999),
        () => gl.useProgram(program),
        () => gl.createShader(gl.TEXTURE_2D),
        () => gl.detachShader(program, shader),
        () => gl.attachShader(shader, shader),
        () => gl.bindAttribLocation(program, 99, "x"),
        () => gl.bindAttribLocation(program, 1, "gl_X"),
        () => gl.getUniformLocation(unlinked, "v"),
        () => ask(gl, "getProgramiv", [program, gl.COMPILE_STATUS]),
        () => ask(gl, "getUniformfv", [program, -1]),
        () => gl.uniform1f(-1, 0),
        () => gl.uniform1f(999, 0),
        () => gl.uniform1f(v, 0),
        () => gl.uniform1f(i, 0),
        () => gl.uniform1f(a, 0),
        () => gl.uniform1i(a, 9999),
        () => gl.uniform2fv(v, 2, new Float32Array(4)),
        () => gl.uniform2fv(v, -1, new Float32Array(4)),
        () => gl.uniform1i(b, 0),
        () => gl.drawArrays(gl.TRIANGLES, 0, 3),
      ]);
      const before = validity();
      gl.uniform1i(b, 1);
      return [errors, before, validity()];
    }));

  test("a stage samples as many textures as the limit says, and one more does not link", async () => {
    const outcomes = await playOnBackends((gl) => {
      const [most] = ask(gl, "getIntegerv", [gl.MAX_TEXTURE_IMAGE_UNITS]);
      const summing = (count: number) => {
        const terms = Array.from({ length: count }, (_, i) => `texture2D(t[${i}], vec2(0.5))`);
        return `uniform sampler2D t[${count}]; void main() { gl_FragColor = ${terms.join(" + ")}; }`;
      };
      const units = Int32Array.from({ length: most }, (_, i) => 31 - i);
      for (const unit of units) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, 1 + unit);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(1, 0, 0, 0));
      }
      gl.uniform1iv(gl.getUniformLocation(use(gl, undefined, summing(most)), "t"), most, units);
      fill(gl, () => {});
      return [most, readText(gl, "getProgramInfoLog", link(gl, undefined, summing(most + 1)))];
    });
    for (const { result, pixels } of outcomes)
      expect(result).toEqual([pixels[0], expect.stringContaining(`more than ${pixels[0]} textures`)]);
  });

  test("a log names the place and the fault", async () => {
    const outcomes = await playOnBackends((gl) =>
      readText(gl, "getShaderInfoLog", compile(gl, gl.FRAGMENT_SHADER, "void main() {\n  gl_FragColor = colour;\n}")),
    );
    for (const { result } of outcomes) expect(result).toMatch(/^fragment shader 1:2:18: error: .*"colour"/);
  });
});

test("a shader that writes depth draws to a framebuffer that has no depth", () =>
  matchesMesa((gl) => {
    const [texture, framebuffer] = [generate(gl, "genTextures"), generate(gl, "genFramebuffers")];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 32, 32, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    use(gl, plainVertex, "void main() { gl_FragColor = vec4(0.2, 0.4, 0.6, 1.0); gl_FragDepth = 0.5; }");
    gl.rectf(-1, -1, 1, 1);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, 0);
    gl.blitFramebuffer(0, 0, 32, 32, 0, 0, 32, 32, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
  }));
