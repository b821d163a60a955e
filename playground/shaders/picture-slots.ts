// The two places where a picture can be chosen, dropped or removed.
import type { Change, Sketch } from "../sketch.ts";
import { byId } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import { builtInPictures } from "./built-in-pictures.ts";
import { importPicture, loadPicture, pictureNames, type PictureName, type Pictures } from "./pictures.ts";

const partOf = <Tag extends keyof HTMLElementTagNameMap>(name: PictureName, tag: Tag) => byId(name).querySelector(tag)!;

function showSlot(name: PictureName, picture: HTMLCanvasElement, isOwn: boolean) {
  const thumbnail = partOf(name, "canvas");
  thumbnail.getContext("2d")!.reset();
  thumbnail.getContext("2d")!.drawImage(picture, 0, 0, thumbnail.width, thumbnail.height);
  partOf(name, "small").textContent = isOwn ? `${picture.width} × ${picture.height}` : "Choose or drop";
  partOf(name, "button").hidden = !isOwn;
}

/** Gives the function that loads a sketch's pictures. It gives the same object for as long as they stay the same. */
export function createPictureSlots(current: () => Sketch, change: Change) {
  async function take(name: PictureName, file: File | undefined) {
    if (!file) return;
    const imported = await importPicture(file).catch(() =>
      notify(`${file.name} is not a picture that this browser can read.`),
    );
    if (!imported) return;
    const { url, remarks, isSmall } = imported;
    const { settings } = current();
    if (isSmall && settings.filter !== "sharp") remarks.push("It is small, so the picture filter is now sharp.");
    change({ [name]: url, settings: isSmall ? { ...settings, filter: "sharp" } : settings }, "step");
    notify([`${file.name} is the ${name}.`, ...remarks].join(" "));
  }

  for (const name of pictureNames) {
    const input = partOf(name, "input");
    input.addEventListener("change", () => take(name, input.files![0]).then(() => (input.value = "")));
    partOf(name, "button").addEventListener("click", () => change({ [name]: "" }, "step"));
  }
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    // An editor takes a text file itself. Any other drop would make the browser leave the page.
    if (event.defaultPrevented || !event.dataTransfer!.files.length) return;
    event.preventDefault();
    const name = (event.target as Element).closest("#backdrop") ? "backdrop" : "image";
    if (document.body.dataset.tab === "shaders") void take(name, event.dataTransfer!.files[0]);
  });

  let loaded: { from: Sketch; pictures: Pictures; notes: string[] } | undefined;
  return async (sketch: Sketch) => {
    if (loaded && pictureNames.every((name) => loaded!.from[name] === sketch[name])) return loaded;
    const [pictures, notes] = [{ ...builtInPictures }, [] as string[]];
    for (const name of pictureNames) {
      await loadPicture(name, sketch[name]).then(
        (picture) => (pictures[name] = picture),
        () => notes.push(`This browser cannot read the link's ${name}, so the built-in one is used.`),
      );
      showSlot(name, pictures[name], sketch[name] !== "");
    }
    return (loaded = { from: sketch, pictures, notes });
  };
}
