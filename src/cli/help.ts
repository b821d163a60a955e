import { flagGroups } from "../files/flags.ts";
import { emccFlags } from "./emcc-flags.ts";

const usage = `unfixed compiles fixed-function state into your shaders.

Usage:
  unfixed lower FILE... [flags]     print the shaders with the state compiled in
  unfixed explain FILE... [flags]   say what went to the shader, what to hardware, and why
  unfixed build MANIFEST [--out FOLDER]
                                    lower every shader and state of a manifest to files
  unfixed emcc-flags [flags]        print the flags that link an Emscripten program with OpenGL 2.1
  unfixed --help | --version

FILE is GLSL or WGSL, or - for standard input. Its stage comes from its name (a.vert, a.frag) or its text.

Example:
  unfixed lower a.frag --alpha-test greater:0.5 --blend overlay --to wgsl`;

const FLAG_WIDTH = 38;

export function help(): string {
  const groups = Object.entries({ ...flagGroups, "For emcc-flags": emccFlags }).map(([title, group]) => {
    const rows = Object.entries(group).map(
      ([name, flag]) => `  ${`--${name} ${flag.value ?? ""}`.padEnd(FLAG_WIDTH)} ${flag.help}`,
    );
    return `${title}:\n${rows.join("\n")}`;
  });
  return [usage, ...groups].join("\n\n");
}
