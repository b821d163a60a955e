// A link's hash is `#v2=` and then the sketch as JSON, deflated, in base64url.
import { blankSketch, defaultSettings, type Sketch } from "./sketch.ts";

/** Each version has only added fields, so one reader serves them all. */
const versions = ["v1", "v2"];
const MOST_BYTES = 16_000_000;

export async function hashOf(sketch: Sketch): Promise<string> {
  const packed = new Blob([JSON.stringify(sketch)]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${versions.at(-1)}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function unpack(text: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array>({
    transform: (chunk, out) => ((size += chunk.length) > MOST_BYTES ? out.error() : out.enqueue(chunk)),
  });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limit),
  ).json();
}

/** Takes each field that has its default's type. */
function filled<Fields extends object>(defaults: Fields, given: unknown): Fields {
  const entries = Object.entries(defaults).map(([key, value]) => {
    const found = Object(given)[key];
    return [key, typeof found === typeof value && found !== null ? found : value];
  });
  return Object.fromEntries(entries);
}

/** A link may carry a picture, but never make the page fetch one. */
const embedded = (url: string) => (url.startsWith("data:image/") ? url : "");

export async function sketchOf(hash: string): Promise<Sketch> {
  const [version, text] = hash.slice(1).split("=");
  if (!versions.includes(version)) throw new Error("This link is damaged, or comes from a newer playground.");
  const given = await unpack(text).catch(() => Promise.reject(new Error("This link is damaged or cut short.")));
  const { image, backdrop, settings, inputs, ...rest } = filled(blankSketch, given);
  return {
    ...rest,
    image: embedded(image),
    backdrop: embedded(backdrop),
    settings: filled(defaultSettings, settings),
    inputs: Object.fromEntries(Object.entries(inputs).filter(([, text]) => typeof text === "string")),
  };
}
