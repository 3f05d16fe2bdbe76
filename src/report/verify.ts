// `biotope verify`: runs an executed notebook again, and compares its runs with those that it records.
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isAddress } from "../core/util/address.js";
import { counted, describe, quoted } from "../core/util/errors.js";
import { hashOfFile } from "../node/files/input-hashes.js";
import { codeCells, type Notebook, readNotebook, textOf, withDefaults } from "../runner/ipynb.js";
import { cellsWithoutPasswords } from "../runner/passwords.js";
import { emptyLog, type LoggedRun, storedLog, numberOf, type RunLog } from "../runner/run-log.js";
import { runNotebook, stopSignal } from "../runner/run.js";

/** A run of the report, and the same run now. One of them may be missing. */
type RunPair = [before: LoggedRun | undefined, now: LoggedRun | undefined];

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** Tells whether every run has the same result. It writes nothing itself. */
export async function verify(path: string, given: string | undefined): Promise<boolean> {
  const notebook = await readNotebook(path);
  const stored = storedLog(notebook, path);
  if (stored.failed)
    throw new Error(`Cannot verify "${path}": its cell ${stored.failed} failed. Mend it, and make the report again.`);
  if (stored.runs.length === 0)
    throw new Error(`Nothing was verified: "${path}" ran no model, so there is no run to compare.`);
  const sources = [resolve(realpathSync(dirname(path)), stored.source[0]), resolve(stored.source[1])];
  const source = sources.find(existsSync) ?? sources[0];
  const folder = resolve(given ?? dirname(source));
  if (!isFolder(folder))
    throw new Error(`Cannot verify "${path}": there is no folder ${folder}. Give its source notebook's with --in.`);

  const log = emptyLog(notebook);
  const signal = stopSignal();
  const edits = await editsSince(stored, log, folder);
  const failed = await runNotebook(notebook, folder, signal, log, "verify");
  if (signal.aborted) throw new Error(`Nothing was verified. ${signal.reason}`);

  const pairs = paired(stored.runs, log.runs, [...log.cells, ...stored.cells]);
  const differing = pairs.filter(([before, now]) => !before || !now || resultOf(before) !== resultOf(now));
  const [first] = differing;
  // The runs that a failed cell has kept from happening are no news.
  if (first && (first[1] || !failed)) {
    const { cell, kind, title, seed } = (first[0] ?? first[1])!;
    const run = `the ${kind} of "${title}" in cell ${numberOf(first[1] ? log : stored, cell)}, with the seed ${seed}`;
    const count = `${differing.length} of ${counted(pairs.length, "run")} ${differing.length === 1 ? "differs" : "differ"}`;
    console.error(`${count}. The first is ${run} and the params ${describe(paramsOf((first[0] ?? first[1])!))}.`);
    for (const line of explanationOf(first, edits)) console.error(`  ${line}`);
  }
  if (failed) {
    console.error(`Cell ${failed.count} of "${path}" failed, when run in ${folder}.\n${failed.traceback.join("\n")}`);
    for (const line of edits) console.error(`  ${line}`);
  }
  if (first || failed) return false;

  console.log(`Verified: ${counted(pairs.length, "run")} gave the same results as in "${path}".`);
  const changes = new Set([...edits, ...pairs.flatMap(([before, now]) => changedInputs(before!, now!))]);
  for (const change of changes) console.log(`  ${change} That made no difference.`);
  if (given === undefined && (await hasOtherCode(source, notebook)))
    console.log(`  The code of "${source}" is no longer that of this report, and was not run.`);
  return true;
}

const resultOf = ({ digest, table }: LoggedRun): string => `${digest} ${table}`;
const paramsOf = ({ params, varied }: LoggedRun): LoggedRun["params"] => ({ ...params, ...varied });

/** Runs that go on side by side end in any order, so within a cell each is paired with the one most like it. */
function paired(before: LoggedRun[], now: LoggedRun[], cells: RunLog["cells"]): RunPair[] {
  const pairs = before.map((run): RunPair => [run, undefined]);
  let left = now;
  const askedOf = ({ kind, title, seed, params, varied }: LoggedRun): string =>
    JSON.stringify([kind, title, seed, params, varied]);
  for (const likeness of [
    (run: LoggedRun): string => askedOf(run) + resultOf(run),
    resultOf,
    askedOf,
    (): string => "",
  ]) {
    const keyOf = (run: LoggedRun): string => `${run.cell} ${likeness(run)}`;
    const open = new Map<string, RunPair[]>();
    for (const pair of pairs.filter(([, partner]) => !partner).reverse()) {
      const key = keyOf(pair[0]!);
      (open.get(key) ?? open.set(key, []).get(key)!).push(pair);
    }
    left = left.filter((run) => {
      const pair = open.get(keyOf(run))?.pop();
      if (pair) pair[1] = run;
      return !pair;
    });
  }
  const placeOf = ([a, b]: RunPair): number => cells.findIndex(([id]) => id === (a ?? b)!.cell);
  return [...pairs, ...left.map((run): RunPair => [undefined, run])].sort((a, b) => placeOf(a) - placeOf(b));
}

async function editsSince(stored: RunLog, log: RunLog, folder: string): Promise<string[]> {
  const hashes = new Map(stored.cells);
  const edits = [
    ...log.cells.flatMap(([id, hash], i) =>
      hashes.get(id) === hash ? [] : `The code of cell ${i + 1} ${hashes.has(id) ? "has been edited" : "is new"}.`,
    ),
    ...stored.cells.flatMap(([id], i) => (numberOf(log, id) ? [] : `The code of the report's cell ${i + 1} is gone.`)),
  ];
  for (const [module, hash] of Object.entries(stored.modules))
    if (hash !== (await hashOfFile(resolve(folder, module)).catch(() => undefined)))
      edits.push(`The code of the module "${module}" has changed.`);
  return edits;
}

function explanationOf([before, now]: RunPair, edits: string[]): string[] {
  if (!before || !now) return [before ? "It did not run this time." : "The report has no such run.", ...edits];
  const key = before.digest === now.digest ? "table" : "digest";
  const what = key === "table" ? "Its state is the same, but the hash of its measures" : "Its digest";
  const change = (name: string, a: unknown, b: unknown): string[] =>
    isDeepStrictEqual(a, b) ? [] : [`Its ${name} was ${describe(a)}, and is now ${describe(b)}.`];
  // Format 1 gave the defaults of the params that were varied.
  const [was, is] = [
    paramsOf(before),
    before.format < now.format ? { ...before.params, ...now.params } : paramsOf(now),
  ];
  const causes = [
    ...changedInputs(before, now),
    ...edits,
    ...change("seed", before.seed, now.seed),
    ...Object.keys({ ...was, ...is }).flatMap((name) => change(`param "${name}"`, was[name], is[name])),
    ...change("list of changes", before.changes ?? [], now.changes),
    ...new Set([...before.impurities, ...now.impurities]),
  ];
  if (causes.length === 0 && before.model !== now.model)
    causes.push(
      "The model's code, or a value that it uses, has changed, though no cell or module has: see whether a cell makes " +
        "one from a file, Math.random or the time, and whether a package has another version.",
    );
  if (causes.length === 0)
    causes.push(
      "Its model, files, seed and versions are the same. See whether a cell steers the simulation by Math.random " +
        "or the time, and whether a package reads the time or a file by itself.",
    );
  return [
    `${what} was ${before[key].slice(0, 12)}, and is now ${now[key].slice(0, 12)}.`,
    ...change("number of ticks", before.ticks, now.ticks),
    ...causes,
  ];
}

function changedInputs(before: LoggedRun, now: LoggedRun): string[] {
  // One that is given by its whole path has another name once the project has moved.
  const lacks = (a: LoggedRun, b: LoggedRun): string[] => {
    const hashes = new Set(Object.values(b.files));
    return Object.keys(a.files).filter((it) =>
      it in b.files ? a.files[it] !== b.files[it] : !hashes.has(a.files[it]),
    );
  };
  const files = [...new Set([...lacks(before, now), ...lacks(now, before)])];
  const noun = files.every(isAddress) ? "table" : "file";
  const named = files.length === 1 ? `${noun} ${quoted(files)} has` : `${noun}s ${quoted(files)} have`;
  const versions = Object.entries({ biotope: "Biotope", node: "Node" }) as [keyof LoggedRun["versions"], string][];
  return [
    ...(files.length > 0 ? [`The ${named} changed.`] : []),
    ...versions
      .filter(([key]) => before.versions[key] !== now.versions[key])
      .map(([key, name]) => `The version of ${name} was ${before.versions[key]}, and is now ${now.versions[key]}.`),
  ];
}

async function hasOtherCode(source: string, executed: Notebook): Promise<boolean> {
  const codeOf = ({ cells }: Notebook): string[] =>
    codeCells({ cells: cellsWithoutPasswords(withDefaults(cells)) }).map(({ source }) => textOf(source));
  return readNotebook(source).then(
    (notebook) => !isDeepStrictEqual(codeOf(notebook), codeOf(executed)),
    () => false,
  );
}
