// For machinery that loads at its first use, so that Pi starts as fast as without it.
/** Pi gives a second import() of a file that is still loading half a module, so every caller shares the first. */
export function once<Loaded>(load: () => Loaded): () => Loaded {
  let loading: Loaded | undefined;
  return () => (loading ??= load());
}
