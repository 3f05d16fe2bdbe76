// A model whose measures are known beforehand.
import { model } from "biotope";

export const counter = model("counter")
  .params({ rate: 1, bonus: 0, label: "a" })
  .layer("tally", { count: 0, luck: 0 }, (layer) =>
    layer
      .init((it, { random }) => (it.luck = random.float()))
      .tick((it, { params }) => (it.count += params.rate + params.bonus)),
  )
  .measure({ count: ({ tally }) => tally.count, luck: ({ tally }) => tally.luck });
export const here = { workers: 1 };
