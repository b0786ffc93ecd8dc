// An extension for the benchmark. Passed by -e it runs before the harness's handlers, and its copy among the
// global extensions runs after them. Between the two are the guard and the gate; then it draws the footer.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const shared = globalThis as { stopwatch?: { started: number; draw(): void } };

export default function (pi: ExtensionAPI) {
  if (import.meta.url.includes("/extensions/")) {
    pi.on("tool_call", (_event, ctx) => {
      shared.stopwatch?.draw();
      ctx.ui.setStatus("stopwatch", String(performance.now() - (shared.stopwatch?.started ?? 0)));
    });
    return;
  }
  pi.on("session_start", (_event, { ui }) => {
    ui.setFooter = (factory) => {
      type Parts = Parameters<NonNullable<Parameters<ExtensionContext["ui"]["setFooter"]>[0]>>;
      const data = {
        getGitBranch: () => null,
        getExtensionStatuses: () => new Map(),
        getAvailableProviderCount: () => 1,
        onBranchChange: () => () => {},
      };
      const footer = factory?.({} as Parts[0], ui.theme, data);
      shared.stopwatch = { started: 0, draw: () => footer?.render(80) };
    };
  });
  pi.on("tool_call", () => {
    if (shared.stopwatch) shared.stopwatch.started = performance.now();
  });
}
