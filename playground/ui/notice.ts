// A short message about the last action, which goes at the next action or after a while.
import { byId } from "./dom.ts";

const SHOWN_MS = 8000;
let timer: ReturnType<typeof setTimeout>;

export function notify(text: string) {
  byId("notice").textContent = text;
  clearTimeout(timer);
  timer = setTimeout(clearNotice, SHOWN_MS);
}

export const clearNotice = () => byId("notice").replaceChildren();
