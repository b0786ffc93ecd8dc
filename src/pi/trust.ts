import { isTrustedOnRecord } from "../runtime/rules/whereabouts.ts";
import { real, resolve } from "../runtime/shared/disk.ts";

/** Whether the user's Pi loads a project unasked. */
export const piTrusts = (root: string): boolean => isTrustedOnRecord(real(resolve(root)));
