// The playground's tests in a browser. They are one file to Vitest, so that they share a build, a browser and a page.
import { describe } from "vitest";
import { handedOutCode } from "./handed-out-code.ts";
import { openGlTab, sandbox } from "./opengl-tab.ts";
import { ownPictures } from "./own-pictures.ts";
import { apis, sharePage } from "./page.ts";
import { shadersTab } from "./shaders-tab.ts";
import { keptWork, wholePage } from "./whole-page.ts";

sharePage();

describe("the playground", wholePage);
describe("the code that the playground hands out", handedOutCode);
describe("the playground's sandbox", sandbox);

describe.each(apis)("the playground on %s", (api) => {
  describe("Shaders tab", () => shadersTab(api));
  describe("pictures", () => ownPictures(api));
  describe("OpenGL tab", () => openGlTab(api));
  describe("history", () => keptWork(api));
});
