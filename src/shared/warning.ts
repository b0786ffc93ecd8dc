export interface Warning {
  /** Stable, for programs. */
  code: string;
  message: string;
}
