// Watches a page that runs a C program: what it prints, and what its canvas shows.
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Page } from "playwright-core";
import { PNG } from "pngjs";

const TIME_LIMIT = 120_000;

/** How many pixels have each colour, such as `ff0000`. */
export type Colors = Map<string, number>;

function countColors({ data }: PNG): Colors {
  const colors: Colors = new Map();
  for (let i = 0; i < data.length; i += 4) {
    const color = data.toString("hex", i, i + 3);
    colors.set(color, (colors.get(color) ?? 0) + 1);
  }
  return colors;
}

/** A canvas may lie between pixels, so its edges are left out. */
function innerBox(canvas: Element) {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  return { x: Math.ceil(x) + 1, y: Math.ceil(y) + 1, width: width - 3, height: height - 3 };
}

export function watch(page: Page) {
  const lines: string[] = [];
  const errors: string[] = [];
  let seen = 0;
  page.setDefaultTimeout(TIME_LIMIT);
  page.on("console", (message) => lines.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack || error.message));

  async function until<T>(what: () => string, look: () => Promise<T | undefined> | T | undefined): Promise<T> {
    for (const end = Date.now() + TIME_LIMIT; errors.length === 0 && Date.now() < end; await setTimeout(30)) {
      const found = await look();
      if (found !== undefined) return found;
    }
    throw new Error([`Waited in vain for ${what()}.`, ...errors, "The program printed:", ...lines].join("\n"));
  }

  /** Waits for a line that starts so, after the one that was last waited for. */
  const printed = (start: string) =>
    until(
      () => `"${start}"`,
      () => {
        const index = lines.findIndex((line, index) => index >= seen && line.startsWith(start));
        if (index >= 0) seen = index + 1;
        return lines[index] as string | undefined;
      },
    );

  /** Waits until a canvas shows a picture that is accepted, as the page's compositor draws it. */
  function shown(accepts: (colors: Colors, png: Buffer) => unknown, index = 0) {
    let colors: Colors = new Map();
    return until(
      () => `a picture other than one of ${JSON.stringify([...colors].slice(0, 5))}`,
      async () => {
        const canvas = page.locator("canvas").nth(index);
        const clip = await canvas.evaluate(innerBox);
        if (clip.width <= 0 || clip.height <= 0) return;
        const png = await page.screenshot({ clip });
        // The program may have opened or resized its window meanwhile.
        if (!isDeepStrictEqual(clip, await canvas.evaluate(innerBox))) return;
        colors = countColors(PNG.sync.read(png));
        return accepts(colors, png) ? { png, colors } : undefined;
      },
    );
  }

  return { page, lines, errors, printed, shown };
}

export type Watched = ReturnType<typeof watch>;
