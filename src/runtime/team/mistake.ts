/** What is wrong with a persona or a chain, in parts, so that audit can show each. */
export class Mistake extends Error {
  readonly reason: string;
  readonly fix: string | undefined;
  /** The key that it is about. */
  readonly key: string | undefined;

  constructor(reason: string, { fix, key }: { fix?: string; key?: string } = {}) {
    super(fix ? `${reason} ${fix}` : reason);
    this.reason = reason;
    this.fix = fix;
    this.key = key;
  }
}
