// Hands text and files to the visitor.
import { element } from "./dom.ts";

/** A page on plain http has no `navigator.clipboard`, but may still answer a copy command. */
function copyByCommand(text: string) {
  const answer = (event: ClipboardEvent) => {
    event.clipboardData!.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("copy", answer, true);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", answer, true);
  return isCopied;
}

/** Tells whether the browser allowed it. */
export async function copyText(text: string) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyByCommand(text);
  }
}

export function saveFile(name: string, content: BlobPart) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
