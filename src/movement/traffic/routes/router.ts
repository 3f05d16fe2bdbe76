// Finds the quickest route, by A* over links, for travel times that keep changing.
import FlatQueue from "flatqueue";
import type { LinkPoint } from "../streets/links.js";
import type { Streets } from "../streets/streets.js";
import { Landmarks } from "./landmarks.js";
import { type Turns, turnsOf } from "./turns.js";

/** From an offset on its first link to one on its last. */
export interface Way {
  readonly links: number[];
  readonly from: number;
  readonly to: number;
}

/** The seconds that a closed link costs, so that a route has as few as can be. */
const CLOSED = 1e6;
/** How many of the landmarks' values a search uses: those that bound its start best. */
const USED = 8;

export class Router {
  /** By link: the least time that it has ever taken at its limits. The bounds, and so ties, depend on this alone. */
  least: Float64Array;
  private graph: { onward: Turns; landmarks: Landmarks; queue: FlatQueue<number> } | undefined = undefined;
  // By link. They count only where `search` has the number of the present search.
  private readonly search: Int32Array;
  private readonly cost: Float64Array;
  private readonly bound: Float64Array;
  /** The link before, or the complement of a start's index. */
  private readonly parent: Int32Array;
  private readonly isDone: Uint8Array;
  private searches = 0;
  private readonly columns = new Int32Array(USED);
  private readonly atGoal = new Float64Array(USED);

  constructor(private readonly streets: Streets) {
    const { count } = streets.links;
    this.least = streets.rules.freeTime.slice();
    [this.search, this.parent] = [new Int32Array(count), new Int32Array(count)];
    [this.cost, this.bound] = [new Float64Array(count), new Float64Array(count)];
    this.isDone = new Uint8Array(count);
  }

  /** After limits have changed, or a checkpoint has been loaded. */
  refresh(least = this.least): void {
    const lower = least.map((time, link) => Math.min(time, this.streets.rules.freeTime[link]));
    if (lower.some((time, link) => time !== this.least[link])) this.graph = undefined;
    this.least = lower;
  }

  /** Through closed edges only if nothing else leads there. `delays` are seconds on top of each link's free time. */
  find(starts: LinkPoint[], goals: LinkPoint[], maxSpeed: number, delays: Float64Array | undefined): Way | undefined {
    const { links, rules } = this.streets;
    const { onward, landmarks, queue } = (this.graph ??= this.prepare());
    const { search, cost, bound, parent, isDone, columns, atGoal } = this;
    const { first, other, seconds } = onward;
    const { values, width } = landmarks;
    const { length } = links;
    const { freeTime, hasClosed, isUneven } = rules;
    const pace = maxSpeed > 0 ? 1 / maxSpeed : 0;
    const timeOf = (link: number): number =>
      Math.max(
        freeTime[link] + (delays === undefined ? 0 : delays[link]),
        pace > 0 && isUneven[link] === 1 ? rules.timeBetween(link, 0, length[link], pace) : length[link] * pace,
      );
    const timeOn = (link: number, from: number, to: number): number => {
      const [part, whole] =
        isUneven[link] === 1
          ? [rules.timeBetween(link, from, to, pace), rules.timeBetween(link, 0, length[link], pace)]
          : [to - Math.max(0, from), length[link]];
      return (timeOf(link) * part) / (whole || 1) + (rules.closureOn(link, from, to) < Infinity ? CLOSED : 0);
    };
    const number = ++this.searches;
    const leave = (link: number, time: number, before: number): void => {
      for (let turn = first[link]; turn < first[link + 1]; turn++) {
        const next = other[turn];
        const sum = time + seconds[turn];
        if (search[next] !== number) {
          let most = 0;
          for (let i = 0; i < USED; i++) {
            const least = values[next * width + columns[i]] - atGoal[i];
            if (least > most) most = least;
          }
          search[next] = number;
          bound[next] = most;
          isDone[next] = 0;
        } else if (sum >= cost[next] || isDone[next] === 1) continue;
        cost[next] = sum;
        parent[next] = before;
        queue.push(next, sum + bound[next]);
      }
    };

    if (starts.length === 0 || goals.length === 0) return undefined;
    const lastLegs = goals.map(({ link, offset }) => timeOn(link, 0, offset));
    this.aim(landmarks, starts[0].link, goals, lastLegs);
    let best = Infinity;
    let way: Way | undefined;
    queue.clear();
    starts.forEach(({ link, offset }, i) => {
      for (const goal of goals) {
        const time = goal.link === link && goal.offset >= offset ? timeOn(link, offset, goal.offset) : Infinity;
        if (time < best) [best, way] = [time, { links: [link], from: offset, to: goal.offset }];
      }
      leave(link, timeOn(link, offset, length[link]), ~i);
    });
    let reached = -1;
    const goalLinks = goals.map(({ link }) => link);
    while (queue.length > 0 && queue.peekValue()! < best) {
      const link = queue.pop()!;
      if (isDone[link] === 1) continue;
      isDone[link] = 1;
      for (let i = 0; i < goalLinks.length; i++)
        if (goalLinks[i] === link && cost[link] + lastLegs[i] < best) best = cost[link] + lastLegs[(reached = i)];
      leave(link, cost[link] + timeOf(link) + hasClosed[link] * CLOSED, link);
    }
    return reached < 0 ? way : this.wayTo(goals[reached], starts);
  }

  private prepare(): NonNullable<Router["graph"]> {
    const onward = turnsOf(this.streets, "onward");
    const landmarks = new Landmarks(onward, turnsOf(this.streets, "back"), this.least);
    // A turn is tried once from its link, and once more if that is a start.
    return { onward, landmarks, queue: new FlatQueue(2 * onward.other.length + 1) };
  }

  private aim({ values, width }: Landmarks, start: number, goals: LinkPoint[], lastLegs: number[]): void {
    const atGoal = Array.from({ length: width }, (_, column) =>
      goals.reduce((most, { link }, i) => Math.max(most, values[link * width + column] - lastLegs[i]), -Infinity),
    );
    const boundBy = (column: number): number => values[start * width + column] - atGoal[column];
    const ranked = [...atGoal.keys()].sort((a, b) => boundBy(b) - boundBy(a));
    for (let i = 0; i < USED; i++) this.atGoal[i] = atGoal[(this.columns[i] = ranked[i % width])];
  }

  private wayTo(goal: LinkPoint, starts: LinkPoint[]): Way {
    const links = [];
    let link = goal.link;
    for (; link >= 0; link = this.parent[link]) links.push(link);
    links.push(starts[~link].link);
    return { links: links.reverse(), from: starts[~link].offset, to: goal.offset };
  }
}
