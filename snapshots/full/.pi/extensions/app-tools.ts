// The project's own commands, run at its root: views for you and the model, actions for the model.
// Edit the two lists, then /reload. Delete this file to turn them off.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type Action, registerProjectTools } from "../lib/harness-tools.ts";

const NAME = "app";
const TIMEOUT_SECONDS = 600;

// A view shows something and changes nothing. Run one with /<NAME> <view>.
const VIEWS: Record<string, string> = {
  // changes: "git status --short",
};

// An action is a typed tool. Each {parameter} in `run` becomes one argument, never shell text.
const ACTIONS: Action[] = [
  // { name: "history", description: "List a file's commits", parameters: { file: "string" }, run: "git log -- {file}" },
];

export default function (pi: ExtensionAPI) {
  registerProjectTools(pi, { name: NAME, views: VIEWS, actions: ACTIONS, timeoutSeconds: TIMEOUT_SECONDS });
}
