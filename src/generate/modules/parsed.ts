// The build replaces this file with one that holds our own manifests (scripts/precompile.ts).

/** Manifests that are known to be valid, by their text. */
export const parsedManifests = new Map<string, unknown>();
