// The rules of ../models/ in AgentScript, which is under the GPL and so is no dependency. Each returns its outcome.
import { pathToFileURL } from "node:url";
import { below, draw, installed, mapValues } from "../tools.js";
import { rulesIn } from "./agentscript-rules.js";

export const library = installed("agentscript", "node_modules/agentscript/dist/agentscript.js", (home) => [
  ...["npm", "install", "--prefix", home, "--ignore-scripts", "agentscript@0.10.27"],
]);
// Its colours ask for a canvas as it loads, though nothing is drawn here.
const context = { clearRect() {}, fillRect() {}, getImageData: () => ({ data: new Uint8ClampedArray(4) }) };
globalThis.OffscreenCanvas = class {
  getContext = () => context;
};
const { Model } = await import(pathToFileURL(library));

export const { schelling, flocking, wolf_sheep } = mapValues(rulesIn(Model, draw, below), (rules) => (params) => {
  for (const ticks = rules(params); ;) {
    const { done, value } = ticks.next();
    if (done) return value;
  }
});
