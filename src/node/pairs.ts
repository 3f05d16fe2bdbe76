// Reads the name=value settings of a command line.

/** The values of a repeatable flag of the command line, by name. */
export function pairsOf(flag: string, settings: readonly string[]): Map<string, string> {
  const values = new Map<string, string>();
  for (const setting of settings) {
    const [, name, text] = /^\s*([^=]*?)\s*=(.*)$/s.exec(setting) ?? [];
    const refuse = (cause: string): Error => new Error(`Cannot use ${flag} ${setting}: ${cause}.`);
    if (!name) throw refuse("it is not a name and a value. Write it as name=value");
    if (values.has(name)) throw refuse(`"${name}" is given twice. Give it once`);
    values.set(name, text);
  }
  return values;
}

/** As it is written in code, such as 1_500 or 2e-3; undefined for anything else. */
export function numberIn(text: string): number | undefined {
  const number = Number(text.replace(/(?<=\d)_(?=\d)/g, ""));
  return text.trim() && !Number.isNaN(number) ? number : undefined;
}
