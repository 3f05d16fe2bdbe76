// The rules of ../models/ in AgentScript. Each yields its model after every tick, and returns its outcome.

/** It uses nothing around it, so that a page can have its text. */
export function rulesIn(Model, draw, below) {
  const world = (side) => new Model({ minX: 0, maxX: side - 1, minY: 0, maxY: side - 1 });
  /** Not those who are born or die meanwhile. */
  const inTurn = (agents, act) =>
    agents
      .clone()
      .shuffle()
      .forLoop((me) => me.id >= 0 && act(me));

  function* schelling({ ticks, side, people, radius, wanted }) {
    const model = world(side);
    const { patches, turtles } = model;
    const empty = patches.clone().shuffle();
    turtles.create(people, (me) => {
      me.moveTo(empty.pop());
      me.kind = me.id % 2;
    });
    for (let tick = 0; tick < ticks; tick++, yield model)
      inTurn(turtles, (me) => {
        let alike = 0;
        for (const patch of patches.inRect(me.patch, radius, radius, false))
          if (patch.turtlesHere[0]?.kind === me.kind) alike++;
        me.happy = alike >= wanted;
        if (me.happy) return;
        const [i, left] = [below(empty.length), me.patch];
        me.moveTo(empty[i]);
        empty[i] = left;
      });
    return turtles.count((me) => me.happy) / people;
  }

  /** Its queries do not reach across the edges, so birds there see fewer others, which is in its favour. */
  function* flocking({ ticks, side, birds, vision }) {
    const model = world(side);
    const { turtles } = model;
    turtles.setDefault("atEdge", "wrap");
    turtles.create(birds, (me) => {
      const heading = 2 * Math.PI * draw();
      me.setxy(side * draw() - 0.5, side * draw() - 0.5);
      [me.vx, me.vy] = [Math.cos(heading), Math.sin(heading)];
    });
    for (let tick = 0; tick < ticks; tick++, yield model)
      inTurn(turtles, (me) => {
        const others = turtles.inRadius(me, vision, false);
        let [x, y] = [0, 0];
        for (const other of others) {
          const [dx, dy] = [other.x - me.x, other.y - me.y];
          const pull = dx * dx + dy * dy < 1 ? 0.03 - 0.015 : 0.03;
          x += dx * pull + other.vx * 0.05;
          y += dy * pull + other.vy * 0.05;
        }
        const [vx, vy] = [me.vx + x / (others.length || 1), me.vy + y / (others.length || 1)];
        const speed = Math.sqrt(vx * vx + vy * vy);
        [me.vx, me.vy] = [vx / speed, vy / speed];
        me.setxy(me.x + me.vx, me.y + me.vy);
      });
  }

  function* wolf_sheep({ ticks, side, initialSheep, initialWolves, regrowth, sheepBirth, wolfBirth }) {
    const model = world(side);
    model.turtleBreeds("sheep wolves");
    const { patches, sheep, wolves } = model;
    patches.ask((patch) => (patch.wait = below(2) * (1 + below(regrowth))));
    const bear = (breed, patch, energy) =>
      breed.createOne((me) => {
        me.moveTo(patch);
        me.energy = energy;
      });
    for (let i = 0; i < initialSheep; i++) bear(sheep, patches.oneOf(), 1 + below(10));
    for (let i = 0; i < initialWolves; i++) bear(wolves, patches.oneOf(), 1 + below(26));
    const live = (breed, birthRate, feed) =>
      inTurn(breed, (me) => {
        me.moveTo(me.patch.neighbors.oneOf());
        me.energy += feed(me.patch) - 1;
        if (me.energy < 0) me.die();
        else if (draw() < birthRate) bear(breed, me.patch, (me.energy /= 2));
      });
    let turns = 0;
    for (let tick = 0; tick < ticks; tick++, yield model) {
      turns += sheep.length + wolves.length;
      live(sheep, sheepBirth, (patch) => (patch.wait > 0 ? 0 : ((patch.wait = regrowth), 5)));
      live(wolves, wolfBirth, (patch) => {
        const prey = patch.turtlesHere.filter((other) => other.agentSet === sheep);
        prey[below(prey.length)]?.die();
        return prey.length > 0 ? 13 : 0;
      });
      patches.ask((patch) => (patch.wait -= patch.wait > 0));
    }
    return turns;
  }

  return { schelling, flocking, wolf_sheep };
}
