// A picture or a base map under the other layers. Whoever has files and a network paints it first.
import type { Box } from "../../../core/geo/place.js";
import { checkOptions, mustBe } from "../../../core/util/errors.js";
import type { MarkLayer } from "../../mark-layer.js";
import type { BasemapStyle, PictureStyle } from "../../types.js";
import type { MapLayer } from "../layer.js";
import { outlinedText, printable } from "../marks/labels.js";
import type { MapView } from "../view.js";

/** All that a page gets of it. The path or the address, which may hold a key, is not here. */
export interface Backdrop {
  readonly opacity: number;
  readonly credit: string | undefined;
  /** A PNG in the map's CRS. */
  image?: { readonly url: string; readonly box: Box; readonly width: number };
}

export type BackdropSource =
  | { readonly path: string; readonly crs: string | undefined }
  | { readonly address: string; readonly zoom: number | undefined };

const MOST_ZOOM = 22;

export function backdropOf({ opacity = 1, credit }: PictureStyle): Backdrop {
  if (!(typeof opacity === "number" && opacity >= 0 && opacity <= 1))
    throw mustBe("The opacity", "from 0 to 1", opacity);
  if (credit !== undefined && typeof credit !== "string") throw mustBe("The credit", "a text", credit);
  return { opacity, credit };
}

export function pictureSource(path: string, style: PictureStyle): BackdropSource {
  checkOptions("picture", style, ["opacity", "credit", "crs"]);
  if (typeof path !== "string") throw mustBe("A picture", "the path of a PNG, a JPEG or a GeoTIFF", path);
  return { path, crs: style.crs };
}

export function tileSource(address: string, style: Partial<BasemapStyle>): BackdropSource {
  checkOptions("basemap", style, ["opacity", "credit", "zoom"]);
  const isAddress =
    typeof address === "string" &&
    /^https?:\/\/[^{}]+\/.*\{z\}/i.test(address) &&
    /\{x\}/.test(address) &&
    /\{-?y\}/.test(address) &&
    !/[{}]/.test(address.replace(/\{([xyz]|-y)\}/g, ""));
  if (!isAddress)
    throw new Error(
      'The address of a base map must be like "https://example.org/{z}/{x}/{y}.png". Write out any other part in braces, such as "a" for {s}.',
    );
  if (!style.credit) throw new Error('A base map needs the credit that its makers ask for, as in { credit: "© …" }.');
  const { zoom } = style;
  if (zoom !== undefined && !(Number.isInteger(zoom) && zoom >= 0 && zoom <= MOST_ZOOM))
    throw mustBe("The zoom of a base map", `a whole number from 0 to ${MOST_ZOOM}`, zoom);
  return { address, zoom };
}

export function backdropLayer(backdrop: Backdrop, view: MapView): MapLayer {
  const { opacity, credit } = backdrop;
  const picture: MarkLayer<null> = {
    silent: true,
    sample: () => null,
    draw(_, context) {
      const { url, box } = backdrop.image!;
      const corners = { ...view.position({ datum: box[0] }, { datum: box[1] }), x2: { datum: box[2] } };
      return [
        {
          data: context.data(backdrop.image!, () => [{ url }]),
          mark: { type: "image", aspect: false, aria: false, clip: true, opacity },
          encoding: { ...corners, y2: { datum: box[3] }, url: { field: "url", type: "nominal" } },
        },
      ];
    },
  };
  // A credit is never cut short.
  const lines = printable(credit ?? "").match(new RegExp(`\\S.{0,${Math.floor(view.width / 6)}}(?=\\s|$)|\\S+`, "g"));
  const place = { x: view.width - 4, y: view.height - 5 - 11 * ((lines?.length ?? 1) - 1), align: "right" };
  const marks = lines
    ? outlinedText({ ...place, baseline: "alphabetic", fontSize: 9, lineHeight: 11, text: lines })
    : [];
  return { markLayers: [picture], onTop: marks.map((mark) => ({ data: { values: [{}] }, mark })) };
}
