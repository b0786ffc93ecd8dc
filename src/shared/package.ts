import { fileURLToPath } from "node:url";

/** A path inside this package. `src/shared/` and the bundle in `dist/cli/` are both two folders deep. */
export const inPackage = (relative: string): string =>
  fileURLToPath(new URL(`../../${relative}`, import.meta.url));
