// A model to colour, and ways to read the colours off its chart.
import { decode } from "fast-png";
import { grid, model } from "biotope";
import { times } from "../support/checks.js";
import { marksOf } from "../support/picture.js";

export const legendOf = async (drawn, channel = "fill") =>
  Object.fromEntries(
    (await marksOf(await drawn.spec(), "symbol"))
      .filter(({ mark }) => mark.role === "legend-symbol")
      .map((symbol) => [symbol.datum.label, symbol[channel]]),
  );

/** The colour of each pixel of a chart's first picture. */
export async function pictureOf(drawn) {
  const [{ url }] = await marksOf(await drawn.spec(), "image");
  const { width, height, data, palette, channels } = decode(Buffer.from(url.split(",")[1], "base64"));
  const colors = times(width * height, (i) =>
    String(palette?.[data[i]] ?? data.subarray(channels * i, channels * (i + 1))),
  );
  return { width, height, colors, count: (color) => colors.filter((it) => it === color).length };
}

/** An agent in each cell of a row, with these values of a field. */
export const row = (title, field, values, usual = values[0]) =>
  model(title)
    .space(grid(values.length, 1))
    .agents("p", { [field]: usual }, (breed) =>
      breed.place({ countAt: () => 1 }).init((me) => (me[field] = values[me.x])),
    );
