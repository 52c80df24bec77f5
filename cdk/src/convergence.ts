import type { Duration, IResolvable } from "aws-cdk-lib";
import { flag, type Members, oneOf, renderMembers, seconds, wholeNumber } from "./values";

/** When a create or an update of a service succeeds. */
export enum WaitFor {
  /** Once ECS has the request. */
  ACCEPTED = "ACCEPTED",
  /** Once the new tasks are healthy, and ECS has begun to stop the old ones. */
  SERVING = "SERVING",
  /** Once the old tasks are gone. */
  STABLE = "STABLE",
}

/**
 * How Steady judges a service's rollout.
 *
 * A member that is left out comes from a `UseSteady` further out, then from the account's type configuration, and then
 * from the default given here. Changing one restarts no task.
 */
export interface Convergence {
  /**
   * When the operation succeeds.
   *
   * @default WaitFor.STABLE
   */
  readonly waitFor?: WaitFor;

  /**
   * False turns off preflight and Steady's early verdicts. ECS's own verdict and the time limit remain.
   *
   * @default true
   */
  readonly failFast?: boolean | IResolvable;

  /**
   * Waves of failed tasks that fail a rollout, from 1 to 1000.
   *
   * @default 3
   */
  readonly strikes?: number;

  /**
   * How long a fault may last and still heal, up to 36 hours.
   *
   * @default Duration.minutes(3)
   */
  readonly grace?: Duration;

  /**
   * How long tasks may wait for capacity without progress, up to 36 hours. Zero fails on the first placement error.
   *
   * @default Duration.minutes(10)
   */
  readonly placementGrace?: Duration;

  /**
   * How long a rollout may go without progress, from one second to 36 hours.
   *
   * @default Duration.minutes(30)
   */
  readonly stall?: Duration;

  /**
   * How long to keep watching after convergence, for crashes that come late, up to 24 hours.
   *
   * @default Duration.seconds(0)
   */
  readonly soak?: Duration;

  /**
   * Whether a task that exits with 0 counts as done.
   *
   * @default false
   */
  readonly allowCompletion?: boolean | IResolvable;

  /**
   * Lines of a crashed container's log to quote in the stack event, up to 100.
   *
   * More people can read stack events than logs. Needs `steady register --allow-log-reading`.
   *
   * @default 0
   */
  readonly logLines?: number;
}

const MEMBERS: Members<Convergence> = {
  waitFor: ["WaitFor", oneOf(WaitFor)],
  failFast: ["FailFast", flag],
  strikes: ["Strikes", wholeNumber(1, 1000)],
  grace: ["GraceSeconds", seconds(0, 129_600)],
  placementGrace: ["PlacementGraceSeconds", seconds(0, 129_600)],
  stall: ["StallSeconds", seconds(1, 129_600)],
  soak: ["SoakSeconds", seconds(0, 86_400)],
  allowCompletion: ["AllowCompletion", flag],
  logLines: ["LogLines", wholeNumber(0, 100)],
};

/** The members that are given, as a template spells them. */
export function renderConvergence(value: unknown, path: string): Record<string, unknown> {
  return renderMembers(MEMBERS, value, path);
}
