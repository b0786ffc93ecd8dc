import type { Warning } from "../../shared/warning.ts";
import type { Change } from "../plan/change.ts";

/** What the user must do for the workflow to run. `leftBehind` are those that the lock had for another folder. */
export function workflowWarnings(changes: Change[], leftBehind: string[]): Warning[] {
  const sourceless = changes.filter(
    ({ module, path, writes }) =>
      module === "ci" &&
      writes.some((write) => write.path === path && write.bytes?.includes("TODO(harness)")),
  );
  return [
    ...sourceless.map(({ path }) => ({
      code: "ci-source",
      message: `${path} will fail: it has nowhere to install create-harness from. Set ci.source in .pi/harness.yaml to a git URL, a tarball's URL or a path in the repository, or add create-harness as a dev dependency. Then run \`update\`.`,
    })),
    ...leftBehind.map((path) => ({
      code: "workflow-left",
      message: `${path} was written for another folder, and is left alone. If this project moved from there, bring over your edits and delete it.`,
    })),
  ];
}
