// Khronos's gl.xml: the signature of every OpenGL function, and the value of every enum.
import { readFileSync } from "node:fs";

export const xml = readFileSync("/usr/share/khronos-api/gl.xml", "utf8");

export interface Declaration {
  name: string;
  /** As in C, such as `const GLfloat *`. */
  type: string;
}

function declaration(text: string): Declaration {
  const [type, name] = text.split("<name>").map((part) => part.replace(/<[^>]*>/g, "").trim());
  return { name, type };
}

/** By C name, such as `glBegin`. The first declaration is the function's own, and the others are its parameters. */
export const commands = new Map(
  [...xml.matchAll(/<command(?: [^>/]*)?>(.*?)<\/command>/gs)].map(([, body]) => {
    const parts = [...body.matchAll(/<(?:proto|param)[^>]*>(.*?)<\/name>/g)].map(([, text]) => declaration(text));
    return [parts[0].name, { result: parts[0].type, parameters: parts.slice(1) }];
  }),
);

/** By name without `GL_`, such as `TRIANGLES`. */
export const enums: Record<string, number> = Object.fromEntries(
  [...xml.matchAll(/<enum value="(\w+)"(?! api="gles)[^>]* name="GL_(\w+)"/g)].map(([, value, name]) => [
    name,
    Number(value),
  ]),
);
