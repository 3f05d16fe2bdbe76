// A member from outside the library, as the vector that maps draw for it.
import type { CustomMember } from "../../core/engine/run-context.js";
import type { Projection } from "../../core/geo/crs/projection.js";
import type { GeoFeature } from "../../core/layers/vector/types.js";
import { VectorLayer } from "../../core/layers/vector/vector.js";

export class DrawnMember extends VectorLayer<GeoFeature> {
  private drawnAt: number | undefined = undefined;

  constructor(
    name: string,
    private readonly member: CustomMember,
    projection: Projection | undefined,
    private readonly tick: () => number,
  ) {
    super(name, [], projection, (feature) => feature);
  }

  override get raw(): readonly GeoFeature[] {
    if (this.drawnAt === this.tick()) return super.raw;
    const features = this.member.draw();
    this.drawnAt = this.tick();
    // The user may change it between ticks too.
    queueMicrotask(() => (this.drawnAt = undefined));
    this.restore(features, features);
    return super.raw;
  }

  override get features(): readonly GeoFeature[] {
    return this.raw;
  }
}
