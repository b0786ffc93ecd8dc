// The programs that run a script which the project names.
import { byName, type Call, type Program } from "../shell/call.ts";
import { interruptible } from "../shell/deadline.ts";
import { just } from "./just.ts";
import { make } from "./make.ts";
import { mise } from "./mise.ts";
import { PACKAGE_RUNNERS } from "./package-scripts.ts";
import { task } from "./task.ts";

/** For a runner whose patterns and variables come from the project's files. */
const withinDeadline =
  (runner: Program): Program =>
  (call) =>
    interruptible(true, () => runner(call));

const SCRIPT_RUNNERS = byName<Program>({
  ...PACKAGE_RUNNERS,
  "make gmake": withinDeadline(make),
  just: withinDeadline(just),
  "task go-task": withinDeadline(task),
  mise: withinDeadline(mise),
});

/** True if there is no more to say of the call: it is a dry run, or was followed as that of another program. */
export function followScripts(call: Call): boolean {
  const { shell } = call;
  const name = call.name.replace(/\.cmd$/, "");
  const runner = shell.scripts && SCRIPT_RUNNERS.get(name);
  if (!runner) return false;
  const follow = () => shell.subshell(() => runner({ ...call, name }));
  const isDone = shell.inEachCwd([], follow).at(-1) === true;
  shell.activity.opaque ||= isDone;
  return isDone;
}
