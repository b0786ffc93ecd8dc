// For machinery that loads at its first use, so that Pi starts as fast as without it.
/** Pi gives a second import() of a file that is still loading half a module, so every caller shares the first. */
export function once<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loading: Promise<Module> | undefined;
  return () => (loading ??= load());
}
