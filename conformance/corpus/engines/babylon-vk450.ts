export { extractVulkan as extract } from "./babylon.ts";
