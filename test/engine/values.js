// Kinds of value that a model may hold. `change` works on one, and `read` gives a number that depends on all of it.

const [WELL, ILL] = [Object.freeze({ name: "well" }), Object.freeze({ name: "ill", days: [1, 2] })];
const EMPTY = Object.freeze({});
const TAG = Symbol.for("tag");

class Animal {
  mass = 1;
  get need() {
    return 2 * this.mass;
  }
}
const Growing = (Base) =>
  class extends Base {
    grow() {
      this.mass++;
    }
  };
class Deer extends Growing(Animal) {}

class Tally extends Map {
  calls = 0;
  set(key, value) {
    this.calls++;
    return super.set(key, value);
  }
}
class Path extends Array {
  get last() {
    return this.at(-1) ?? 0;
  }
}
class Day extends Date {
  later() {
    this.setTime(+this + 864e5);
  }
}

function Plant() {
  this.height = 1;
}
Plant.prototype.grow = function () {
  this.height += 2;
};
function Tree() {
  Plant.call(this);
}
Tree.prototype = Object.create(Plant.prototype);

const TRAITS = { bonus: 3 };

function chain(length) {
  let link = null;
  for (let i = 0; i < length; i++) link = { n: 0, next: link };
  return link;
}

const kind = (make, change, read) => ({ make, change, read });

export const KINDS = {
  "a frozen constant": kind(
    () => ({ state: WELL, other: EMPTY }),
    (it) => (it.state = it.state === WELL ? ILL : WELL),
    (it) => (it.state === WELL ? 1 : it.state === ILL ? 2 : NaN) + 10 * (it.other === EMPTY),
  ),
  "a getter": kind(
    () => ({
      mass: 1,
      get need() {
        return [this.mass * 2];
      },
    }),
    (it) => it.mass++,
    (it) => it.need[0],
  ),
  "a setter": kind(
    () => ({
      sum: 0,
      set more(amount) {
        this.sum += amount;
      },
    }),
    (it) => (it.more = 3),
    (it) => it.sum,
  ),
  "a method": kind(
    () => ({
      coins: 0,
      earn() {
        this.coins++;
      },
    }),
    (it) => it.earn(),
    (it) => it.coins,
  ),
  "a short list with a key": kind(
    () => [],
    (it) => (it.x = (it.x ?? 0) + 1),
    (it) => it.x ?? 0,
  ),
  "a long list with a key and holes": kind(
    () => Object.assign(new Array(40), { 3: 1, total: 0 }),
    (it) => (it.total += 2),
    (it) => it.total + Object.keys(it).length,
  ),
  "a key that is not enumerable": kind(
    () => Object.defineProperty({}, "n", { value: 1, writable: true }),
    (it) => it.n++,
    (it) => it.n + 100 * Object.keys(it).length,
  ),
  "a registered symbol": kind(
    () => ({ [TAG]: 1, tag: TAG }),
    (it) => it[it.tag]++,
    (it) => it[TAG],
  ),
  "a subclass of a mixin": kind(
    () => new Deer(),
    (it) => it.grow(),
    (it) => it.need + (it instanceof Animal),
  ),
  "a subclass of Map": kind(
    () => new Tally(),
    (it) => it.set(it.size, 1),
    (it) => it.calls + 10 * it.size,
  ),
  "a subclass of Array": kind(
    () => new Path(),
    (it) => it.push(it.last + 2),
    (it) => it.last,
  ),
  "a subclass of Date": kind(
    () => new Day(0),
    (it) => it.later(),
    (it) => it.getUTCDate(),
  ),
  "an old-style subclass": kind(
    () => new Tree(),
    (it) => it.grow(),
    (it) => it.height + (it instanceof Tree) + (it instanceof Plant),
  ),
  "an object that inherits from another": kind(
    () => Object.assign(Object.create(TRAITS), { n: 0 }),
    (it) => (it.n += it.bonus),
    (it) => it.n,
  ),
  "an object with no prototype": kind(
    () => Object.create(null),
    (it) => (it.n = (it.n ?? 0) + 1),
    (it) => (it.n ?? 0) + 100 * ("toString" in it),
  ),
  "a set with a key": kind(
    () => Object.assign(new Set(), { n: 0 }),
    (it) => it.add(it.n++),
    (it) => it.size + 10 * it.n,
  ),
  "a pattern": kind(
    () => /a/g,
    (it) => it.test("a".repeat(20)),
    (it) => it.lastIndex,
  ),
  "typed arrays": kind(
    () => [new Int16Array(1), Buffer.from("a"), new BigInt64Array([2n ** 60n]), new ArrayBuffer(1)],
    (it) => (it[0][0]++, it[1][0]++, it[2][0]++, new Uint8Array(it[3])[0]++),
    (it) => it[0][0] + it[1].readUInt8() + Number(it[2][0] - 2n ** 60n) + new Uint8Array(it[3])[0],
  ),
  "a cycle": kind(
    () => ((it) => Object.assign(it, { self: it, both: [it.part, it.part] }))({ part: { n: 0 } }),
    (it) => it.self.both[0].n++,
    (it) => it.both[1].n + it.part.n,
  ),
};

export const LONG_CHAIN = kind(
  () => chain(30_000),
  (it) => it.next.next.n++,
  (it) => {
    let sum = 0;
    for (let link = it; link; link = link.next) sum += 1 + link.n;
    return sum;
  },
);

class Purse {
  #coins = 0;
  earn() {
    return ++this.#coins;
  }
}
class Wallet {
  coins = 0;
  earn = () => this.coins++;
}
class Bound {
  coins = 0;
  earn = this.add.bind(this);
  add() {
    this.coins++;
  }
}

/** Each with what an error must name. */
export const REFUSED = {
  "#private fields": [() => new Purse(), /Purse/],
  "a Proxy": [() => new Proxy({}, { get: () => 1 }), /Proxy/],
  "a weak map": [() => new WeakMap(), /WeakMap/],
  "a generator": [() => [1, 2].values(), /iterator/],
  "a typed array with a key": [() => Object.assign(new Float64Array(100), { n: 1 }), /typed array/],
};

/** These work in the object that made them, and in no copy of it. */
export const TIED = {
  "an arrow method": [() => new Wallet(), /"earn" is an arrow/],
  "a bound method": [() => new Bound(), /"add" is bound/],
  "a closure over its object": [
    () => {
      const wallet = { coins: 0, earn: () => wallet.coins++ };
      return wallet;
    },
    /"earn" uses the original by the name "wallet"/,
  ],
  "a closure with a variable": [
    () => {
      let coins = 0;
      return { earn: () => coins++ };
    },
    /"earn" keeps "coins"/,
  ],
  "a closure with a list": [
    () => {
      const coins = [];
      return { earn: () => coins.push(1) };
    },
    /"earn" keeps "coins"/,
  ],
};
