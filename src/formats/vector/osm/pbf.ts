// OpenStreetMap's binary format. The numbers of the fields are those of its fileformat.proto and osmformat.proto.
import { PbfReader } from "pbf";
import { binary } from "#host";
import { describe } from "../../../core/util/errors.js";
import { MemoryError, MemoryWatch, SPLIT } from "../../../core/util/memory.js";
import { damaged, type FileContent, viewOf } from "../../input/input-file.js";
import type { Extract, RelationMember } from "./extract.js";

/** The format's own limits. */
const [MAX_HEADER, MAX_BLOCK] = [2 ** 16, 2 ** 25];
const KNOWN_FEATURES = ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];
const NO_TAGS: string[] = [];

export function readPbf(content: FileContent, extract: Extract): void {
  const watch = new MemoryWatch("Reading it", content.size, SPLIT);
  for (let at = 0; at < content.size; watch.look(at)) {
    const length = viewOf(content.read(at, 4)).getUint32(0);
    if (length > MAX_HEADER) throw damaged("a block has no header");
    const header = content.read(at + 4, length);
    const { type, size } = undamaged(() => headerOf(new PbfReader(header)));
    const blob = content.read(at + 4 + length, size);
    at += 4 + length + size;
    const bytes = undamaged(() => unpacked(new PbfReader(blob)));
    if (!bytes) throw new Error("It is packed with other than zlib. Convert it with `osmium cat IN -o OUT.osm.pbf`.");
    if (type === "OSMHeader") checkFeatures(undamaged(() => featuresOf(new PbfReader(bytes))));
    else if (type === "OSMData") undamaged(() => new Block(new PbfReader(bytes), extract).read());
  }
}

function undamaged<T>(read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw cause instanceof MemoryError ? cause : damaged(cause);
  }
}

function headerOf(pbf: PbfReader): { type: string; size: number } {
  const header = { type: "", size: Infinity };
  for (let field; (field = pbf.nextField());)
    if (field === 1) header.type = pbf.readString();
    else if (field === 3) header.size = pbf.readVarint();
  if (header.size > MAX_BLOCK) throw new Error("a block is too long");
  return header;
}

function unpacked(pbf: PbfReader): Uint8Array | undefined {
  let [size, packed]: [number, Uint8Array?] = [0];
  for (let field; (field = pbf.nextField());)
    if (field === 1) return pbf.readBytes();
    else if (field === 2) size = pbf.readVarint();
    else if (field === 3) packed = pbf.readBytes();
    else if (field <= 7) return undefined;
  if (!packed) throw new Error("a block is empty");
  return binary.inflate("zlib", packed, Math.min(size, MAX_BLOCK), MAX_BLOCK);
}

/** What a reader must understand. */
function featuresOf(pbf: PbfReader): string[] {
  const features = [];
  for (let field; (field = pbf.nextField());) if (field === 4) features.push(pbf.readString());
  return features;
}

function checkFeatures(features: string[]): void {
  const unknown = features.find((it) => !KNOWN_FEATURES.includes(it));
  if (unknown === "HistoricalInformation")
    throw new Error("It holds the map's history. Take one moment of that with `osmium time-filter`.");
  if (unknown) throw new Error(`It needs ${describe(unknown)}, which is not read. Convert it with \`osmium cat\`.`);
}

/** Some thousands of objects, which share a table of strings and a scale. */
class Block {
  private readonly strings: string[] = [];
  /** In billionths of a degree. */
  private granularity = 100;
  private latOffset = 0;
  private lonOffset = 0;

  constructor(
    private readonly pbf: PbfReader,
    private readonly extract: Extract,
  ) {}

  read(): void {
    const { pbf } = this;
    // The scale comes after the objects.
    const groups: Uint8Array[] = [];
    for (let field; (field = pbf.nextField());)
      if (field === 1) for (const end = endOf(pbf); pbf.nextField(end);) this.strings.push(pbf.readString());
      else if (field === 2) groups.push(pbf.readBytes());
      else if (field === 17) this.granularity = pbf.readVarint();
      else if (field === 19) this.latOffset = pbf.readVarint(true);
      else if (field === 20) this.lonOffset = pbf.readVarint(true);
    for (const group of groups.map((bytes) => new PbfReader(bytes)))
      for (let field; (field = group.nextField());)
        if (field === 1) this.readNode(group);
        else if (field === 2) this.readDenseNodes(group);
        else if (field === 3) this.readWay(group);
        else if (field === 4) this.readRelation(group);
  }

  private addNode(id: number, lon: number, lat: number, tags: string[]): void {
    const { granularity, lonOffset, latOffset } = this;
    // One division gives the very number that the same digits in XML do.
    this.extract.addNode(id, (lonOffset + granularity * lon) / 1e9, (latOffset + granularity * lat) / 1e9, tags);
  }

  private string(index: number): string {
    if (index < this.strings.length) return this.strings[index];
    throw new Error("a tag is not in its block");
  }

  private tagsOf(keys: number[], values: number[]): string[] {
    const tags = [];
    for (let i = 0; i < keys.length; i++) tags.push(this.string(keys[i]), this.string(values[i]));
    return tags;
  }

  private readNode(pbf: PbfReader): void {
    const [keys, values]: number[][] = [[], []];
    const node = { id: 0, lat: NaN, lon: NaN };
    for (let field, end = endOf(pbf); (field = pbf.nextField(end));)
      if (field === 1) node.id = pbf.readSVarint();
      else if (field === 2 || field === 3) readCounts(pbf, field === 2 ? keys : values);
      else if (field === 8 || field === 9) node[field === 8 ? "lat" : "lon"] = pbf.readSVarint();
    this.addNode(node.id, node.lon, node.lat, this.tagsOf(keys, values));
  }

  private readDenseNodes(pbf: PbfReader): void {
    const [ids, lats, lons, tagged]: number[][] = [[], [], [], []];
    for (let field, end = endOf(pbf); (field = pbf.nextField(end));)
      if (field === 1 || field === 8 || field === 9) readSteps(pbf, field === 1 ? ids : field === 8 ? lats : lons);
      else if (field === 10) readCounts(pbf, tagged);
    // A 0 ends each node's keys and values.
    for (let i = 0, at = 0; i < ids.length; i++, at++) {
      const tags = tagged[at] ? [] : NO_TAGS;
      while (tagged[at]) tags.push(this.string(tagged[at++]), this.string(tagged[at++]));
      this.addNode(ids[i], lons[i], lats[i], tags);
    }
  }

  private readWay(pbf: PbfReader): void {
    const [keys, values, refs, lats, lons]: number[][] = [[], [], [], [], []];
    let id = 0;
    for (let field, end = endOf(pbf); (field = pbf.nextField(end));)
      if (field === 1) id = pbf.readVarint(true);
      else if (field === 2 || field === 3) readCounts(pbf, field === 2 ? keys : values);
      else if (field >= 8 && field <= 10) readSteps(pbf, field === 8 ? refs : field === 9 ? lats : lons);
    // A way may carry its nodes' positions, with one beyond the pole for a node that was missing.
    for (let i = 0; i < lats.length; i++)
      if (Math.abs(this.granularity * lats[i]) <= 90e9) this.addNode(refs[i], lons[i], lats[i], NO_TAGS);
    this.extract.addWay(id, refs, this.tagsOf(keys, values));
  }

  private readRelation(pbf: PbfReader): void {
    const [keys, values, roles, ids, types]: number[][] = [[], [], [], [], []];
    let id = 0;
    for (let field, end = endOf(pbf); (field = pbf.nextField(end));)
      if (field === 1) id = pbf.readVarint(true);
      else if (field === 2 || field === 3) readCounts(pbf, field === 2 ? keys : values);
      else if (field === 8 || field === 10) readCounts(pbf, field === 8 ? roles : types);
      else if (field === 9) readSteps(pbf, ids);
    const members = ids.flatMap((way, i): RelationMember[] =>
      types[i] === 1 ? [{ way, role: this.string(roles[i]) }] : [],
    );
    this.extract.addRelation(id, members, this.tagsOf(keys, values));
  }
}

/** Of the message or the list that begins here. The library would read on past its bytes. */
function endOf(pbf: PbfReader): number {
  const end = pbf.readPackedEnd();
  if (end <= pbf.length) return end;
  throw new Error("an object runs past its block");
}

function readCounts(pbf: PbfReader, list: number[]): void {
  for (const end = endOf(pbf); pbf.pos < end;) list.push(pbf.readVarint());
}

/** Each is written as its difference from the one before. */
function readSteps(pbf: PbfReader, list: number[]): void {
  for (let end = endOf(pbf), sum = list.at(-1) ?? 0; pbf.pos < end;) list.push((sum += pbf.readSVarint()));
}
