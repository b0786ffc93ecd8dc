/** The personal guard sends this on `pi.events` as a session starts. A project's guard that takes it leads. */
export const GREETING = "harness:guard";

export interface Greeting {
  version: 1;
  isTaken: boolean;
}
