// What the model and the user are told of the checks.
import { maskSecrets } from "../../guard/masks/secrets.ts";
import { bullets, fenced, oneLine } from "../../shared/text.ts";
import { type Failed, namesOf, type Result } from "./results.ts";

const shown = (command: string): string => oneLine(maskSecrets(command), 400);

const headingOf = ({ name, command }: Result): string => `${name} failed: ${shown(command)}`;

export const NO_CHECKS = "No checks run when you stop.";

export function announcement(results: Result[]): string {
  const lines = results.map(
    ({ command, paths }) => shown(command) + (paths ? ` (if you change ${paths.join(", ")})` : ""),
  );
  return `When you stop after changing files, these checks run, and a failure comes back to you. You need not run them first.
${bullets(lines)}`;
}

export function askForFix(failures: Failed[], attempt: string): string {
  return [
    `The project's checks ran when you stopped, and the work is not done (${attempt}).`,
    ...failures.map((one) => `${headingOf(one)}${whatIsNew(one)}\n${fenced(one.outcome.output)}`),
    "Fix the cause, and do not weaken a check. It runs again after you change a file. " +
      "If your change is not the cause, say so and stop: that failure is then set aside.",
  ].join("\n\n");
}

function whatIsNew({ outcome: { novelty, fresh } }: Failed): string {
  if (novelty !== "partly") return "";
  const lines =
    fresh.length > 0 ? fenced(fresh.slice(0, 10).join("\n")) : "More tests fail than before.";
  return `\nIgnore the failures that you set aside earlier. This is new:\n${lines}\nThe output:`;
}

export function askAboutTasks(tasks: string[]): string {
  const advice =
    "Finish each, or close it with tilldone. If you are waiting for the user, say for what. End with your whole answer.";
  return `These tasks are still open:\n${tasks.join("\n")}\n${advice}`;
}

/** For the user. A screen already shows the output of a failure that was set aside. */
export function report(failures: Failed[], retried: number, hasScreen: boolean): string {
  const known = failures.filter(({ outcome }) => outcome.novelty === "known");
  const open = failures.filter((one) => !known.includes(one));
  const after = retried > 0 ? ` after ${retried} ${retried === 1 ? "retry" : "retries"}` : "";
  return [
    open.length > 0 ? `Not done: ${namesOf(open)} failed${after}.` : [],
    known.length > 0
      ? `${retried > 0 ? "Not done. " : ""}Still failing: ${namesOf(known)}. The model has set this aside, so it is not sent back.${hasScreen ? " /done run shows it." : ""}`
      : [],
    (hasScreen ? open : failures).map(outputOf),
  ]
    .flat()
    .join("\n\n");
}

export const outputOf = (one: Failed): string => `${headingOf(one)}\n${one.outcome.output}`;
