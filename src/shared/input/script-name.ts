// Apart from script.ts, whose parser is slow to load.
export const isScript = (file: string): boolean => /\.[cm]?[jt]sx?$/.test(file);
