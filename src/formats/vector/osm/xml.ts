// OpenStreetMap's XML, as its site, Overpass, JOSM and osmium write it. It is read a part at a time.
import { damaged, type FileContent, headOf } from "../../input/input-file.js";
import { walkXml } from "../../input/xml.js";
import type { Extract, RelationMember } from "./extract.js";

type Attributes = Record<string, string | undefined>;

const MAX_DEPTH = 16;
const NO_TAGS: string[] = [];

const numberIn = (text: string | undefined): number => (text ? Number(text) : NaN);

export function readXml(content: FileContent, extract: Extract): void {
  if (!/^[^<]{0,64}</.test(headOf(content)))
    throw new Error("It is neither OpenStreetMap's XML nor its PBF. Download or export it again.");
  if (headOf(content).includes("\0")) throw new Error("It is not UTF-8 text. Save it as UTF-8.");
  const objects = new Objects(extract);
  walkXml(content, {
    open: (name, attributes) => objects.open(name, attributes),
    close(name, text) {
      if (name === "remark" && text.includes("error"))
        throw new Error(`Overpass did not finish it ("${text.trim()}"). Ask for a smaller area.`);
      objects.close();
    },
  });
}

/** Gathers each node, way and relation from its elements. */
class Objects {
  private depth = 0;
  private kind = "";
  private attributes: Attributes = {};
  private readonly tags: string[] = [];
  private readonly refs: number[] = [];
  private members: RelationMember[] = [];
  private member: RelationMember | undefined = undefined;

  constructor(private readonly extract: Extract) {}

  open(name: string, attributes: Attributes): void {
    const depth = this.depth++;
    if (depth > MAX_DEPTH) throw new Error(`It nests more than ${MAX_DEPTH} deep. Export it again.`);
    if (depth === 0 && name !== "osm")
      throw new Error(`It begins with <${name}>, where a map has <osm>. Download or export it again.`);
    if (depth === 1) {
      this.kind = name;
      this.attributes = attributes;
      this.tags.length = this.refs.length = 0;
    } else if (name === "tag") this.tags.push(attributes.k ?? "", attributes.v ?? "");
    else if (name === "nd") this.addNd(attributes);
    else if (name === "member") {
      this.member =
        attributes.type === "way" ? { way: Number(attributes.ref), role: attributes.role ?? "" } : undefined;
      if (this.member) this.members.push(this.member);
    }
  }

  /** Overpass can give a node's position where a way or a relation uses it. */
  private addNd({ ref, lon, lat }: Attributes): void {
    if (this.kind === "way") {
      this.refs.push(numberIn(ref));
      if (lon !== undefined) this.extract.addNode(numberIn(ref), numberIn(lon), numberIn(lat), NO_TAGS);
    } else if (this.member) (this.member.path ??= []).push([numberIn(lon), numberIn(lat)]);
  }

  close(): void {
    if (--this.depth !== 1) return;
    const { kind, extract, members, tags } = this;
    const { id, lon, lat, action, visible } = this.attributes;
    if (members.length > 0) [this.members, this.member] = [[], undefined];
    // An editor keeps what has been deleted, until it is uploaded.
    if (action === "delete" || visible === "false" || !/^(node|way|relation)$/.test(kind)) return;
    if (!Number.isInteger(numberIn(id))) throw damaged(`a ${kind} has no id`);
    if (kind === "node") extract.addNode(Number(id), numberIn(lon), numberIn(lat), tags);
    else if (kind === "way") extract.addWay(Number(id), this.refs, tags);
    else extract.addRelation(Number(id), members, tags);
  }
}
