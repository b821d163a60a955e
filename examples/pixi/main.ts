import { autoDetectRenderer, Container, Sprite, Texture, type BLEND_MODES } from "pixi.js";
import { canvas } from "../page.ts";

const modes = ["multiply", "overlay", "color-dodge", "saturation", "hue"] as const;
const [LEFT, TOP, STEP, TILE] = [88, 36, 110, 100];

function tile(paint: (context: CanvasRenderingContext2D) => void) {
  const tile = Object.assign(document.createElement("canvas"), { width: TILE, height: TILE });
  paint(tile.getContext("2d")!);
  return tile;
}

const backdrop = tile((context) => {
  ["#e4572e", "#f3c13a", "#3fa66b", "#3a7bd5"].forEach((color, band) => {
    context.fillStyle = color;
    for (let x = 0; x < TILE; x++) {
      context.globalAlpha = Math.min(1, 1.35 - (1.25 * x) / TILE);
      context.fillRect(x, (band * TILE) / 4, 1, TILE / 4);
    }
  });
});

const disc = tile((context) => {
  context.fillStyle = "#b06ad0e0";
  context.arc(TILE / 2, TILE / 2, 0.42 * TILE, 0, 2 * Math.PI);
  context.fill();
});

async function drawWithPixi(options = {}) {
  const preference = location.search === "?webgpu" ? "webgpu" : "webgl";
  const size = { width: modes.length * STEP, height: TILE };
  const renderer = await autoDetectRenderer({ preference, ...size, backgroundAlpha: 0, ...options });
  const stage = new Container();
  modes.forEach((mode, column) => {
    const x = column * STEP;
    stage.addChild(new Sprite({ texture: Texture.from(backdrop), x }));
    stage.addChild(new Sprite({ texture: Texture.from(disc), x, blendMode: mode as BLEND_MODES }));
  });
  renderer.render(stage);
  return renderer.canvas;
}

function drawWithCanvas2d() {
  const context = new OffscreenCanvas(modes.length * STEP, TILE).getContext("2d")!;
  modes.forEach((mode, column) => {
    context.globalCompositeOperation = mode;
    for (const picture of [backdrop, disc]) context.drawImage(picture, column * STEP, 0);
  });
  return context.canvas;
}

const sheet = canvas.getContext("2d")!;
sheet.fillStyle = "#fff";
sheet.fillRect(0, 0, canvas.width, canvas.height);
sheet.fillStyle = "#222";
sheet.font = "15px sans-serif";
sheet.textAlign = "center";
modes.forEach((mode, column) => sheet.fillText(mode, LEFT + column * STEP + TILE / 2, TOP - 10));

function show(row: number, label: string, picture: CanvasImageSource) {
  const y = TOP + row * (TILE + 20);
  sheet.fillText(label, LEFT / 2, y + TILE / 2 + 5);
  sheet.drawImage(picture, LEFT, y);
}

// A renderer has the modes that were imported before it was made. An application needs only the second import.
await import("pixi.js/advanced-blend-modes");
show(0, "Before", await drawWithPixi({ useBackBuffer: true }));
await import("unfixed/pixi");
show(1, "After", await drawWithPixi());
show(2, "Canvas2D", drawWithCanvas2d());
