// Groups that are too large for a mark each.
import { rgb } from "d3-color";
import type { Selection } from "../agents/group.js";
import { NodeFrame } from "../space/nodes.js";
import type { Subject } from "./drawing.js";
import type { Coloring } from "./hue.js";
import { GOLDEN_ANGLE } from "./layout.js";
import { Picture } from "./picture.js";
import { densitySubject } from "./rasters.js";
import type { Seating } from "./seating.js";
import { Sketch } from "./sketch.js";

/** Its density, from nearly clear to nearly solid, so that what lies under it still shows. */
function haze(group: Selection, { view }: Seating, color: string): Subject {
  const { frame } = group.population.space;
  const isDiscs = frame instanceof NodeFrame && !frame.web.polygons;
  const scheme = (isDiscs ? [0.5, 1] : [0.04, 0.85]).map((opacity) => rgb(color).copy({ opacity }).formatRgb());
  return densitySubject(group, view, { scheme });
}

/** Each dot shows one of the agents on it, drawn by lot, so that the colours keep their shares. */
function dots(group: Selection, { view, ground, radius }: Seating, { field, hue }: Coloring): Subject {
  const { frame, slots } = group.population.space;
  const onNodes = frame instanceof NodeFrame && !slots.free;
  const size: [number, number] =
    slots.free || !frame.square || view.abstract ? [view.width >> 1, view.height >> 1] : view.sizeFor(frame);
  const spread = onNodes || !frame.square ? radius : 0;
  return new Picture(view, hue, () => {
    const sketch = new Sketch(view, size);
    const { values } = sketch.bitmap;
    const best = new Float32Array(values.length);
    const shown = new Array<unknown>(values.length).fill(null);
    for (const agent of group.members()) {
      const { id } = agent;
      const [x, y] = ground.positionOf(agent);
      const [lot, angle] = [1 - ((id * Math.SQRT2) % 1), id * GOLDEN_ANGLE];
      const out = spread && spread * Math.sqrt((id * Math.E) % 1);
      const pixel = sketch.pixelAt(
        view.pixelX(x) + (out && out * Math.cos(angle)),
        view.pixelY(y) + (out && out * Math.sin(angle)),
      );
      if (pixel < 0 || lot < best[pixel]) continue;
      best[pixel] = lot;
      shown[pixel] = field === undefined ? 0 : agent[field];
    }
    hue.column([...new Set(shown)]);
    for (let pixel = 0; pixel < values.length; pixel++) values[pixel] = hue.code(shown[pixel]);
    return sketch.bitmap;
  });
}

export function crowdSubject(group: Selection, seating: Seating, coloring: Coloring): Subject {
  const { frame } = group.population.space;
  const hasCells = frame instanceof NodeFrame ? frame.web.kind !== "streets" : !seating.view.abstract;
  return hasCells && coloring.color ? haze(group, seating, coloring.color) : dots(group, seating, coloring);
}
