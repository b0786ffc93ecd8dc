// The files that a call reads or changes, from what the guard found that it would do.
import { type Activity, isChange, UNKNOWN } from "../../guard/rules/activity.ts";
import { isFolder, real, stat } from "../../shared/disk.ts";

export interface Touch {
  /** Real. */
  file: string;
  isChange: boolean;
}

const MOST_OF_ONE_CALL = 100;

/** A listing, a search and what the project's own scripts do show the model no file. */
export function touchedBy({ effects }: Activity): Touch[] {
  return effects
    .filter(({ script, path }) => !script && !path.includes(UNKNOWN))
    .filter((one) => one.action === "read" || (isChange(one) && !one.maybe && !one.sweeping))
    .slice(0, MOST_OF_ONE_CALL)
    .filter((one) => (isChange(one) ? !isFolder(one.path) : stat(one.path)?.isFile()))
    .map((one) => ({ file: real(one.path), isChange: isChange(one) }));
}
