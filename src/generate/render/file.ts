export interface RenderedFile {
  /** From the project's root, with `/`. */
  path: string;
  module: string;
  text: string;
  /** The user's after the first write. */
  once?: boolean;
  /** Others write to it too, so it is merged by key even at the first write. */
  shared?: boolean;
  /** Its name follows the answers, and it is the same file under a new one. */
  movable?: boolean;
  /** Ours, not the user's: it is held in the lock by hash, and replaced and never merged. */
  generated?: boolean;
}
