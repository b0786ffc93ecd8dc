import { fileURLToPath } from "node:url";

/** A path inside this package. `src/` and the bundle in `dist/` are both one folder deep. */
export const inPackage = (relative: string): string =>
  fileURLToPath(new URL(`../${relative}`, import.meta.url));
