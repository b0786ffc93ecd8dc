import { isTrustedOnRecord } from "../runtime/project/whereabouts.ts";
import { real, resolve } from "../shared/disk.ts";

/** Whether the user's Pi loads a project unasked. */
export const piTrusts = (root: string): boolean => isTrustedOnRecord(real(resolve(root)));
