// Whose turn it is. One task runs at a time, and the others follow in the order they became ready.
//
// A task has the turn until it stands aside or ends, however many promises lie between.

import { howlBudget, howlHooks, howlLongestTimer, howlTooLate } from "./budget.js";
import { howlAdoptGrants, howlGrants } from "./grants.js";
import { howlFlush, howlWriteError } from "./output.js";
import { HowlQueue } from "./queue.js";
import { howlAsError, howlEnd, howlReport } from "./run.js";
import { HowlExit } from "./system.js";

/** @typedef {import("./grants.js").HowlGrant} HowlGrant */
/** @typedef {import("./value.js").HowlFunction} HowlFunction */

/** How long tasks follow each other before the event loop gets to look for what else is ready. */
const howlBusyMilliseconds = 10;

export class HowlTask {
  /**
   * What the task works on, such as a request.
   * @type {unknown}
   */
  local = null;
  /** Its waits hold up every other task. */
  keepsTurn = false;
  /** @type {((failed: boolean) => void) | null} */
  onEnd = null;

  /**
   * Both are up to date only between the task's turns.
   * @param {HowlGrant[]} grants
   * @param {{ left: number }} steps Shared with the tasks that it spawns.
   */
  constructor(grants, steps) {
    this.grants = grants;
    this.steps = steps;
  }
}

export const howlTurns = {
  /** The task that has the turn, or that had it last. */
  current: new HowlTask([], { left: 0 }),
  isTaken: true,
  queue: new HowlQueue(),
  /** @type {Set<{ at: number }>} */
  waits: new Set(),
  /** The tasks, and whatever else keeps the program going. */
  unfinished: 1,
  containsErrors: false,
  /** When the tasks that have been following each other must pause. */
  busyUntil: Infinity,
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  alarm: undefined,
  alarmTime: Infinity,
};

/** Makes the code that is running into the main task, the first time. */
export function howlUseScheduler() {
  if (howlHooks.afterMain !== null) return;
  howlHooks.afterMain = () => howlEndTask(false);
  howlHooks.standAside = howlStandAside;
}

/** From now on an error in any task but the main one ends only that task. */
export function howlContainErrors() {
  howlTurns.containsErrors = true;
}

/** Keeps the program going, with or without tasks. */
export function howlHoldOpen() {
  howlTurns.unfinished++;
}

/**
 * A task with steps of its own.
 * @param {HowlGrant[]} grants
 */
export function howlIndependentTask(grants) {
  return new HowlTask(grants, { left: howlBudget.maxSteps });
}

/**
 * Runs a task now if the turn is free and no other is ready for it, and otherwise queues it.
 * @param {HowlTask} task
 * @param {HowlFunction} body
 * @param {number} at
 */
export function howlRunTask(task, body, at) {
  howlTurns.unfinished++;
  const next = howlTurns.queue.earliest();
  if (howlTurns.isTaken || (next !== Infinity && next <= performance.now())) {
    howlAwaitTurn(task, 0).then(() => howlPerform(body, at));
  } else {
    howlTakeUp(task);
    howlPerform(body, at);
  }
}

/**
 * Runs the task that has been given its first turn.
 * @param {HowlFunction} body
 * @param {number} at
 */
function howlPerform(body, at) {
  let result;
  try {
    // The body counts itself, and is as deep as the main function is.
    result = body.code(-1, at);
  } catch (thrown) {
    howlFailTask(thrown);
    return;
  }
  if (result instanceof Promise) result.then(() => howlEndTask(false), howlFailTask);
  else howlEndTask(false);
}

/** @param {unknown} thrown */
export function howlFailTask(thrown) {
  const error = howlAsError(thrown);
  try {
    if (error === null || !howlTurns.containsErrors || performance.now() >= howlDeadlineTime()) throw thrown;
    howlFlush();
    howlWriteError(howlReport(error));
  } catch (fatal) {
    howlEnd(fatal);
    return;
  }
  howlEndTask(true);
}

/** @param {boolean} failed */
function howlEndTask(failed) {
  howlTurns.current.onEnd?.(failed);
  howlTurns.unfinished--;
  howlPutDown();
}

/**
 * Lets the other tasks run for some milliseconds, or until some work has succeeded or failed.
 * @param {number | Promise<unknown>} until
 * @param {number} at
 */
async function howlStandAside(until, at) {
  const [task, wait] = [howlTurns.current, { at }];
  const queue = () => howlAwaitTurn(task, 0);
  const turn = typeof until === "number" ? howlAwaitTurn(task, until) : until.then(queue, queue);
  howlTurns.waits.add(wait);
  howlPutDown();
  await turn;
  howlTurns.waits.delete(wait);
}

/**
 * @param {HowlTask} task
 * @param {number} delay
 * @returns {Promise<void>}
 */
function howlAwaitTurn(task, delay) {
  return new Promise((resolve) => {
    howlTurns.queue.add(performance.now() + delay, () => {
      howlTakeUp(task);
      resolve();
    });
    howlDispatch();
  });
}

/** @param {HowlTask} task */
function howlTakeUp(task) {
  howlTurns.current = task;
  howlTurns.isTaken = true;
  howlAdoptGrants(task.grants);
  howlBudget.stepsLeft = task.steps.left;
  howlBudget.fuel = 0;
  howlHooks.standAside = task.keepsTurn ? null : howlStandAside;
}

function howlPutDown() {
  const task = howlTurns.current;
  task.grants = howlGrants;
  task.steps.left = howlBudget.stepsLeft + Math.max(howlBudget.fuel, 0);
  howlTurns.isTaken = false;
  howlDispatch();
}

function howlDeadlineTime() {
  return howlBudget.started + howlBudget.deadline;
}

/** If nobody has the turn, gives it to the first task that is ready, or else sets the alarm. */
function howlDispatch() {
  if (howlTurns.isTaken) return;
  try {
    if (howlTurns.unfinished === 0) throw new HowlExit(0);
    if (!howlBeginNextTurn()) howlFlush();
  } catch (thrown) {
    howlEnd(thrown);
  }
}

/** Tells whether a turn began. */
function howlBeginNextTurn() {
  const next = howlTurns.queue.earliest();
  const alarmTime = Math.min(next, howlDeadlineTime());
  const now = alarmTime === Infinity ? 0 : performance.now();
  if (now >= howlDeadlineTime()) {
    const [longest] = howlTurns.waits;
    if (longest || next > now) throw howlTooLate(longest?.at ?? -1);
  }
  if (next > now) {
    howlTurns.busyUntil = Infinity;
  } else if (now < howlTurns.busyUntil) {
    howlTurns.busyUntil = Math.min(howlTurns.busyUntil, now + howlBusyMilliseconds);
    howlTurns.queue.take().begin();
    return true;
  }
  if (alarmTime < howlTurns.alarmTime) {
    clearTimeout(howlTurns.alarm);
    howlTurns.alarm = setTimeout(howlRing, Math.min(Math.max(Math.ceil(alarmTime - now), 0), howlLongestTimer));
    howlTurns.alarmTime = alarmTime;
  }
  return false;
}

function howlRing() {
  howlTurns.alarmTime = howlTurns.busyUntil = Infinity;
  howlDispatch();
}
