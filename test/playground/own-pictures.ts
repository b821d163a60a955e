// A visitor's picture is used as it is, or the page says what it did.
import { expect, it } from "vitest";
import { presets } from "../../playground/shaders/presets.ts";
import { open, page, pictureOf, pixelAt, press, saved, textOf } from "./page.ts";
import { pngOf, RUST, SKY } from "./samples.ts";

const upload = (name: string, mimeType: string, buffer: Buffer) =>
  page.setInputFiles("#image input", { name, mimeType, buffer });

export function ownPictures(api: string) {
  const showImage = () => open({ api, fragment: presets["Blend mode"].fragment });

  it("are neither cropped, blurred nor recoloured, and can be removed", async () => {
    await showImage();
    const builtIn = await pictureOf();
    const wide = pngOf(8, 2, (x) => (x % 7 ? SKY : RUST));
    await saved(() => upload("wide.png", "image/png", wide));
    expect(await Promise.all([47, 48, 335, 336].map((x) => pixelAt(x)))).toEqual([RUST, SKY, SKY, RUST]);
    expect(await textOf("#notice")).toContain("stretched");
    await press("Remove the image");
    expect((await pictureOf()) === builtIn).toBe(true);
  });

  it("are scaled if a link cannot hold them, with a word about it", async () => {
    await showImage();
    const large = pngOf(1536, 8, () => RUST);
    await saved(() => upload("large.png", "image/png", large));
    expect(await textOf("#notice")).toContain("scaled from 1536 × 8 to 384 × 2");
    expect(await pixelAt()).toEqual(RUST);
    await upload("words.txt", "text/plain", Buffer.from("No picture."));
    await page.getByText("words.txt is not a picture").waitFor();
  });

  it("may be SVG, and may be dropped", async () => {
    await open({ api, fragment: "void main() { gl_FragColor = vec4(0); }", settings: { writeMask: "r" } });
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0h1v1H0" fill="#c86432"/></svg>';
    const dataTransfer = await page.evaluateHandle((svg) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([svg], "rust.svg", { type: "image/svg+xml" }));
      return transfer;
    }, svg);
    await saved(() => page.dispatchEvent("#backdrop", "drop", { dataTransfer }));
    expect([await pixelAt(0, 0), await pixelAt(383, 383)]).toEqual(Array(2).fill([0, 100, 50, 255]));
  });
}
