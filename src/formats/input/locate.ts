// What a path leads to: one file, or the files of a folder, a zip or a pattern.
import { endingOf, type InputFile } from "./input-file.js";

/** The host's files and folders. */
export interface FileSystem {
  /** The file at a path, or the files in a folder. Throws where there is neither. */
  at(path: string): InputFile | InputFile[];
  /** The files that a path with * or ? matches. Undefined if it has neither, or is a file's very name. */
  matching(pattern: string): InputFile[] | undefined;
}

export interface Located {
  readonly kind: "file" | "folder" | "zip" | "pattern";
  readonly path: string;
  readonly files: InputFile[];
}

export async function locate(fileSystem: FileSystem, path: string): Promise<Located> {
  const found = fileSystem.at(path);
  return Array.isArray(found) ? { kind: "folder", path, files: found } : unzipped(found);
}

export async function locateOrMatch(fileSystem: FileSystem, path: string): Promise<Located> {
  const files = fileSystem.matching(path);
  return files ? { kind: "pattern", path, files } : locate(fileSystem, path);
}

export async function unzipped(file: InputFile): Promise<Located> {
  if (endingOf(file.name) !== ".zip") return { kind: "file", path: file.name, files: [file] };
  return { kind: "zip", path: file.name, files: (await import("./zip.js")).filesInZip(file) };
}
