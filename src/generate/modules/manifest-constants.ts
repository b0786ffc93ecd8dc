export const PRESETS = ["minimal", "default", "full"] as const;
export type Preset = (typeof PRESETS)[number];

export const KEY = "[\\w-]+(?:\\.[\\w-]+)*";

/** `key`, `not key`, `key is value` or `key is not value`. */
export const CONDITION = new RegExp(`^(?:(not) +)?(${KEY})(?: +is +(?:(not) +)?(\\S.*))?$`);
