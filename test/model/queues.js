// A capability that knows only the public entry: agents queue at the nearest till, which serves them by chance.

class Queues {
  served = 0;
  /** A cache: the line that each agent is in. */
  lineOf = new Map();

  constructor(tills) {
    this.tills = tills;
    this.lines = tills.features.map(() => []);
  }

  join(agent) {
    if (this.has(agent)) return;
    const line = this.lines[this.tills.features.indexOf(this.tills.explore(agent, -1, 1)[0].feature)];
    line.push(agent);
    this.lineOf.set(agent, line);
  }

  has(agent) {
    return this.lineOf.has(agent);
  }

  serve(random, chance) {
    for (const line of this.lines) {
      if (line.length === 0 || random.float() >= chance) continue;
      this.lineOf.delete(line.shift());
      this.served++;
    }
  }

  died(agent) {
    const line = this.lineOf.get(agent);
    line?.splice(line.indexOf(agent), 1);
    this.lineOf.delete(agent);
  }

  save() {
    return { lines: this.lines, served: this.served };
  }

  restore({ lines, served }) {
    Object.assign(this, { lines, served });
    this.lineOf = new Map(lines.flatMap((line) => line.map((agent) => [agent, line])));
  }

  draw() {
    return this.tills.features.map((till, i) => ({ ...till, properties: { waiting: this.lines[i].length } }));
  }
}

export const queues = (name, tills, chance) => (model) =>
  model.member(name, { load: (read) => read.vector(tills), create: (_, vector) => new Queues(vector) }, (member) =>
    member.postTick((it, { random }) => it.serve(random, chance)),
  );
