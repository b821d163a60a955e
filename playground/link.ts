import { defaultSettings, type Sketch } from "./sketch.ts";

// A link's hash is `#v1=` and then the sketch as JSON, deflated, in base64url.

const VERSION = "v1";
const MOST_BYTES = 16_000_000;

export async function hashOf(sketch: Sketch): Promise<string> {
  const packed = new Blob([JSON.stringify(sketch)]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${VERSION}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function unpack(text: string): Promise<Record<string, unknown>> {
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
function filled<Fields extends object>(defaults: Fields, given): Fields {
  const entries = Object.entries(defaults).map(([key, value]) => [
    key,
    typeof given?.[key] === typeof value ? given[key] : value,
  ]);
  return Object.fromEntries(entries);
}

/** A link may carry a picture, but never make the page fetch one. */
const embedded = (url: string) => (url.startsWith("data:image/") ? url : "");

export async function sketchOf(hash: string): Promise<Sketch> {
  const [version, text] = hash.slice(1).split("=");
  if (version !== VERSION) throw new Error("This link is damaged, or comes from a newer playground.");
  const given = await unpack(text).catch(() => Promise.reject(new Error("This link is damaged or cut short.")));
  const { image, backdrop, ...rest } = filled(
    { vertex: "", fragment: "", output: "wgsl", image: "", backdrop: "" },
    given,
  );
  return {
    ...rest,
    image: embedded(image),
    backdrop: embedded(backdrop),
    settings: filled(defaultSettings, given?.settings),
  };
}
