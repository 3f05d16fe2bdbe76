// What may keep a vehicle waiting for ever. A wait in a jam may be long too, but it is no error.
import { showAgent, showPosition } from "../checks.js";
import type { Road } from "./driving/road.js";
import { AT_LIGHT } from "./driving/vehicles.js";
import type { Trip } from "./trip.js";

const CAUSES = {
  undriven: "it moves only in the ticks in which drive() is called. Call that in each tick, have it leave() the road",
  noSpeed: "its maxSpeed is 0. Give it one above 0",
  closure: "closed edges bar every way. Open one",
  light: "its light is red. Switch the signal",
  standstill: "standing vehicles leave no gap for it. Have them drive() on or leave() the road",
};

/** A trip stands for its vehicle, which does not want to move. */
type Obstacle = keyof typeof CAUSES | Trip;

/** `isStill`: no vehicle has moved for a while. */
export function obstacleOf({ vehicles, trips }: Road, trip: Trip, isStill: boolean): Obstacle | undefined {
  const v = trip.vehicle;
  // On the road, a `maxSpeed` of 0 is how a model blocks a lane on purpose.
  if (trip.driver.maxSpeed === 0) return v < 0 ? "noSpeed" : undefined;
  if (!trip.isAsked) return "undriven";
  if (v >= 0 && vehicles.stood[v] === 0) return undefined;
  if (trip.isBarred) return "closure";
  if (v < 0) return isStill ? "standstill" : undefined;
  if (vehicles.refusal[v] === AT_LIGHT) return "light";
  const ahead = vehicles.waitsFor[v];
  return ahead >= 0 && vehicles.maxSpeed[ahead] === 0 ? trips[ahead] : undefined;
}

export function waitedTooLong({ agent, goal }: Trip, obstacle: Obstacle, seconds: number): Error {
  const cause =
    typeof obstacle === "string"
      ? CAUSES[obstacle]
      : `agent ${obstacle.agent.id} stands in its way${obstacle.isStanding ? ". Have that drive() on" : ", with a maxSpeed of 0. Have that go on"} or leave() the road`;
  return new Error(
    `${showAgent(agent)} has waited at ${showPosition(agent.position)} for over ${seconds} s to drive to ` +
      `${showPosition(goal.position)}: ${cause}, or give traffic() a larger \`longestWait\`.`,
  );
}
