// What a panel draws from the state in each frame.
import type { Keyframe, SpecContext } from "./spec/context.js";
import type { Spec } from "./spec/spec.js";

/** Something that is drawn from the simulation's state: a layer of a map, or a histogram. */
export interface MarkLayer<S = unknown> {
  /** It draws nothing, so thinning its frames loses nothing. */
  readonly silent?: boolean;
  /** Is called at every tick of a `play`, sampled or not. */
  follow?(): void;
  /** Copies what it draws from the present state as plain data, and widens its scales to fit. */
  sample(): S;
  /** Layers that show the keyframe which holds the tick. `samples` are those of all frames, shown or not. */
  draw(keyframes: readonly Keyframe<S>[], context: SpecContext, samples?: readonly S[]): Spec[];
}
