/** One thing that a detector found, and the evidence for it. */
export interface Found {
  /** The answers key that it goes under, such as `commands.test` or `guard.addOnly`. */
  key: string;
  value: string;
  /** The file that shows it, and where in it if that helps: `Makefile`, `package.json scripts.test:unit`. */
  source: string;
  /** For a lead, its paths. */
  owns?: string[];
}

/** The keys of `guard` that hold paths. */
export const PATH_RULES = ["noDelete", "addOnly", "readOnly", "noAccess"] as const;
