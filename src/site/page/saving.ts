// Mends the ways in which JupyterLite would lose or change a file.
import type { Commands, Contents, ContentsModel, DocumentContext } from "./jupyter.js";

type Save = Contents["save"];

const STEP = 2 ** 15;

function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += STEP)
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + STEP));
  return btoa(binary);
}

function fromBase64(text: string): Uint8Array {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
}

function asText(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0) ? undefined : new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Left to itself, JupyterLite reads every text as UTF-8, and writes JSON anew. */
export async function saveBytes(save: Save, path: string, bytes: Uint8Array): Promise<ContentsModel> {
  const text = asText(bytes);
  // With no name, it does not go by the ending.
  return save(
    path,
    text === undefined
      ? { type: "file", format: "base64", content: toBase64(bytes) }
      : { type: "file", format: "text", content: text },
  );
}

export function keepBytesOfUploads(contents: Contents): void {
  const save: Save = contents.save.bind(contents);
  const uploads = new Map<string, Uint8Array[]>();
  contents.save = async (path, model) => {
    const { name, format, content, chunk } = model;
    if (!name || format !== "base64" || path.endsWith(".ipynb")) return save(path, model);
    const pieces = [...(chunk && chunk !== 1 ? uploads.get(path)! : []), fromBase64(content as string)];
    uploads.set(path, pieces);
    if (chunk && chunk !== -1) return { ...model, path } as ContentsModel;
    uploads.delete(path);
    // A Mac may keep an accent apart from its letter. A file that is dropped in and refused would be lost with no word.
    const plain = path.normalize().replaceAll("%", "pct");
    return saveBytes(save, plain, new Uint8Array(await new Blob(pieces as never).arrayBuffer()));
  };
}

/** Or it would spoil a site's file in another encoding by renaming, copying, downloading or editing it. */
export function keepBytesOfOtherEncodings(drive: Pick<Contents, "get" | "getDownloadUrl">): void {
  const get = drive.get.bind(drive);
  drive.get = async (path, options) => {
    const model = await get(path, options);
    if (model.format !== "text" || !(model.content as string | null)?.includes("\ufffd")) return model;
    const bytes = new Uint8Array(await (await fetch(await drive.getDownloadUrl(path))).arrayBuffer());
    if (asText(bytes) !== undefined) return model;
    // An editor asks for text, and may then only show it.
    if (options.format === "text") return { ...model, writable: false };
    return { ...model, format: "base64", content: toBase64(bytes), size: bytes.length };
  };
}

/** JupyterLite decodes a path as it would an address, so it could neither read nor delete a file with such a name. */
export function refusePercentSigns(contents: Contents): void {
  const [save, rename] = [contents.save.bind(contents), contents.rename.bind(contents)];
  const checked = (path: string): string => {
    if (path.includes("%")) throw new Error("In a site, a file cannot have % in its name. Give it another name.");
    return path;
  };
  contents.save = async (path, model) => save(checked(path), model);
  contents.rename = async (from, to) => rename(from, checked(to));
}

/** On a slow machine one autosave would overtake another, and the student be told that the file has changed on disk. */
export function saveInTurn(context: DocumentContext): void {
  const save = context.save.bind(context);
  let last = Promise.resolve();
  context.save = () => (last = last.then(save, save));
}

/** Left to itself, Download in the list of files gives the last autosave, without the student's last changes. */
export function saveBeforeDownload(commands: Commands, open: Set<DocumentContext>): void {
  const execute = commands.execute.bind(commands);
  commands.execute = (id, args) => {
    if (id !== "filebrowser:download") return execute(id, args);
    const saves = [...open].filter(({ model }) => model.dirty).map((context) => context.save());
    return Promise.allSettled(saves).then(() => execute(id, args));
  };
}
