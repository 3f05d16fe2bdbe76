// One agent's trip, from asking to drive until it is there.
import type { Agent, StreetPoint } from "biotope";
import type { Manner } from "./options.js";

/** Plain data, which a checkpoint stores as it is. Times are seconds since the start. */
export interface Trip {
  readonly agent: Agent<object>;
  driver: Manner;
  /** The target as it was given. A cell is in `targetX`, with an infinite `targetY`. */
  targetX: number;
  targetY: number;
  /** The target, where that is an agent, until `drive` has said that it is there. */
  followed: Agent<object> | undefined;
  /** Where it gets onto the road. */
  start: StreetPoint;
  goal: StreetPoint;
  /** Its links, from an offset on the first to one on the last. */
  route: number[];
  from: number;
  to: number;
  /** The route is the user's, and is left only to go round a closed edge. */
  isGiven: boolean;
  /** Its row in `Vehicles`, or -1 off the road. */
  vehicle: number;
  /** `drive` has been called in this tick. */
  isAsked: boolean;
  /** It was not called in the last, so its vehicle brakes. */
  isStanding: boolean;
  /** Its route has a closed edge, since no other leads there. */
  isBarred: boolean;
  /** It has not yet looked whether turning round would help with that. */
  mayTurn: boolean;
  /** Its target changed when it was too late to drive on past the old one. */
  isStale: boolean;
  /** Where traffic last put the agent, so that a move by anything else is noticed. */
  x: number;
  y: number;
  asked: number;
  /** When it last chose its route or, off the road, became the first to wait at its start. */
  planned: number;
  /** When it was last seen with nothing lasting in its way. */
  unbarred: number;
  /** It gets onto the road no sooner than this. */
  ready: number;
  /** -1 until it has. */
  entered: number;
  arrived: number;
  /** The segment on which it last pulled over, and has been counted, or -1. */
  pulledOver: number;
  /** The metres that it has driven are this and its odometer. */
  metres: number;
}
