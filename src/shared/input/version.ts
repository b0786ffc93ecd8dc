import * as z from "zod";

/** The `version` key of a stored format whose newest known version is 1. */
export const formatVersion = z.literal(1, {
  error: ({ input }) =>
    typeof input === "number" && input > 1
      ? `${input} is a newer format than this release reads: upgrade create-harness.`
      : "must be the number 1. Write `version: 1`.",
});
