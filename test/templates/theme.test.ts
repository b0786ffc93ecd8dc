import fs from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { render } from "../../src/generate/render/render.ts";
import { inPackage } from "../../src/shared/package.ts";
import { catalog } from "../support/project.ts";

const SCHEMA = inPackage("node_modules/@earendil-works/pi-coding-agent/schemas/theme.schema.json");
const schema = JSON.parse(fs.readFileSync(SCHEMA, "utf8"));
const LINES = /^(border(Muted)?|scrollbar.*|md.*Border|mdHr|thinkingOff)$/;

function rendered(theme, file = ".pi/themes/app-dark.json") {
  const files = render({ version: 1, name: "app", modules: ["theme"], theme }, catalog);
  return JSON.parse(files.find(({ path }) => path === file).text);
}

/** WCAG's formula, written out so that the test does not share the theme's colour library. */
function contrast(...colours) {
  const [dark, light] = colours
    .map((hex) => {
      const channels = [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16) / 255);
      const [r, g, b] = channels.map((c) =>
        c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * r + 0.7152 * g + 0.0722 * b;
    })
    .sort((a, b) => a - b);
  return (light + 0.05) / (dark + 0.05);
}

function accents(count) {
  let seed = 1;
  const random = Array.from({ length: count }, () => {
    seed = (seed * 48271) % 2147483647;
    return `#${(seed % 2 ** 24).toString(16).padStart(6, "0")}`;
  });
  return [
    "#000",
    "#FFF",
    "#f00",
    "#0f0",
    "#00f",
    "#ff0",
    "#0ff",
    "#f0f",
    "#808080",
    "#000001",
    ...random,
  ];
}

test("for any accent the theme has every token of Pi's schema, and all text can be read on every panel", () => {
  const validate = new Ajv2020({ strict: false }).compile(schema);
  for (const accent of accents(200)) {
    const theme = rendered({ accent });
    expect(validate(theme) ? [] : validate.errors, accent).toEqual([]);
    expect(Object.keys(theme.colors).sort()).toEqual(
      Object.keys(schema.properties.colors.properties).sort(),
    );

    const tokens = Object.entries({ ...theme.colors, ...theme.export });
    const colours = tokens.map(([token, value]) => ({ token, hex: theme.vars[value] ?? value }));
    const panels = [
      ...colours.filter(({ token }) => token.endsWith("Bg")).map(({ hex }) => hex),
      "#000000",
    ];
    const unreadable = colours.filter(({ token, hex }) => {
      if (token.endsWith("Bg") || token === "scrollbarTrack") return false;
      if (LINES.test(token)) return !(contrast(hex, theme.vars.page) >= 3);
      return !panels.every((panel) => contrast(hex, panel) >= 4.5);
    });
    expect(unreadable, accent).toEqual([]);
  }
});

test("apply: false writes the default theme and leaves it out of the settings", () => {
  expect(rendered({ apply: false })).toEqual(
    rendered({
      accent: catalog.modules.find(({ name }) => name === "theme").defaults.theme.accent,
    }),
  );
  expect(rendered({ apply: false }, ".pi/settings.json")).not.toHaveProperty("theme");
});
