import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

/** The browser that the CHROMIUM variable names, or else `chromium` on the PATH. */
export function chromiumPath() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const path = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!path) throw new Error("Chromium is not on the PATH. Run scripts/setup.sh, or set CHROMIUM.");
  return path;
}

/** The manifest of the software Vulkan driver that comes with Chromium. */
export function swiftShaderManifest() {
  const folder = dirname(realpathSync(chromiumPath()));
  // Debian's bin/chromium is a script that starts lib/chromium/chromium.
  const path = [".", "../lib/chromium"].map((to) => join(folder, to, "vk_swiftshader_icd.json")).find(existsSync);
  if (!path) throw new Error("This Chromium has no SwiftShader. Set VK_ICD_FILENAMES to a Vulkan driver's manifest.");
  return path;
}

/** The manifest of the Vulkan driver to test on: the one that VK_ICD_FILENAMES names, or else SwiftShader. */
export function vulkanDriver() {
  return process.env.VK_ICD_FILENAMES || swiftShaderManifest();
}
