// Reads the compiler's source maps.
import ts from "./typescript.cjs";

type MappedPlace = { generatedLine: number; generatedCharacter: number; sourceLine?: number };

// The compiler has this, but leaves it out of its declarations.
const { decodeMappings } = ts as unknown as { decodeMappings(mappings: string): Iterable<MappedPlace> };

/** The line of the source behind a place in the output, if it has one. Everything counts from 0. */
export function originalLine(sourceMap: string, line: number, column: number): number | undefined {
  return [...decodeMappings(JSON.parse(sourceMap).mappings)].findLast(
    ({ generatedLine, generatedCharacter }) => generatedLine === line && generatedCharacter <= column,
  )?.sourceLine;
}
