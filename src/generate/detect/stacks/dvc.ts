import type { Traits } from "./stack.ts";

export const dvc: Traits = {
  programs: {
    writers: ["dvc (repro|add|commit|checkout|pull)"],
    sideEffects: ["dvc (push|gc|destroy)"],
  },
  files: {
    locks: ["dvc.lock"],
    // Without the `?` it would match DVC's own folder too.
    generated: ["?*.dvc"],
    // In .dvc/, it holds the keys of remotes.
    credentials: [/^config\.local$/i],
  },
};
