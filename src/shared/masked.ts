// Lets every extension use the guard's masker. It is global, since the personal guard has its own copy of this file.

/** `hasRun`: a program has just run, and may have made a closed file. */
type Mask = (text: string, hasRun: boolean) => string;

const withMaskers = globalThis as { harnessMaskers?: Set<Mask> };

/** Gives a function that takes it back. */
export function offerMasker(mask: Mask): () => void {
  withMaskers.harnessMaskers ??= new Set();
  withMaskers.harnessMaskers.add(mask);
  return () => withMaskers.harnessMaskers?.delete(mask);
}

export const hasMasker = (): boolean => !!withMaskers.harnessMaskers?.size;

/** Mask a text before you cut it: half a secret is not recognised. */
export const masked = (text: string, hasRun = false): string =>
  [...(withMaskers.harnessMaskers ?? [])].reduce((safe, mask) => mask(safe, hasRun), text);
