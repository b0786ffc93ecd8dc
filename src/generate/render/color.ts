import { colord, extend } from "colord";
import a11y from "colord/plugins/a11y";

extend([a11y]);

const WCAG_AA = 4.5;

/** The accent's hue at a lightness, and at most a saturation, both 0 to 100. */
export function shade(accent: string, lightness: number, saturation: number): string {
  const { h, s } = colord(accent).toHsl();
  return colord({ h, s: Math.min(s, saturation), l: lightness }).toHex();
}

/** The colour itself if it can be read on a dark background, else the first lighter one that can. */
export function readable(color: string, background: string): string {
  let result = colord(color);
  while (colord(result.toHex()).contrast(background) < WCAG_AA && result.toHsl().l < 100)
    result = result.lighten(0.02);
  return result.toHex();
}
