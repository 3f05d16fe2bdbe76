// Marks that give way to a picture in the frames where they would be too many.
import type { MarkLayer } from "../../mark-layer.js";
import type { Keyframe, SpecContext } from "../../spec/context.js";
import type { Spec } from "../../spec/spec.js";

/** More marks than this are drawn as a picture. */
export const MOST_MARKS = 20_000;

/** Draws each frame with one of two mark layers. The second is made only when it is first needed. */
export class SwitchedMarks implements MarkLayer<{ second: boolean; sample: unknown }> {
  private made: MarkLayer | undefined = undefined;

  constructor(
    private readonly first: MarkLayer,
    private readonly needsSecond: () => boolean,
    private readonly makeSecond: () => MarkLayer,
  ) {}

  sample(): { second: boolean; sample: unknown } {
    const second = this.needsSecond();
    return { second, sample: (second ? (this.made ??= this.makeSecond()) : this.first).sample() };
  }

  draw(keyframes: readonly Keyframe<{ second: boolean; sample: unknown }>[], context: SpecContext): Spec[] {
    const [first, second] = [this.first, this.made].map((markLayer, i) => {
      const own = keyframes.filter(({ sample }) => Number(sample.second) === i);
      const unwrapped = own.map((keyframe) => ({ ...keyframe, sample: keyframe.sample.sample }));
      return own.length > 0 ? markLayer!.draw(unwrapped, context) : [];
    });
    const legendOf = ({ encoding }: Spec): unknown => (encoding as { color?: Spec } | undefined)?.color?.title;
    return [...second.filter((it) => !legendOf(it) || !first.map(legendOf).includes(legendOf(it))), ...first];
  }
}
