// Config files that make a formatter or a linter pass over the folder that holds them.
export const CONFIG_MARK = "Written by create-harness. Delete this line to make the file your own.";

const SKIP_PRETTIER = `# ${CONFIG_MARK}
requirePragma: true
# Prettier formats JSON even without a pragma, unless it is read as YAML.
overrides:
  - files: ["*.json", "*.jsonc", ".prettierrc"]
    options:
      parser: yaml
`;
const SKIP_OXC = `// ${CONFIG_MARK}\n{ "ignorePatterns": ["**"] }\n`;

export const SKIP_CONFIGS = [
  { tool: "prettier", name: ".prettierrc", text: SKIP_PRETTIER },
  {
    tool: "biome",
    name: "biome.json",
    text: '{ "root": false, "files": { "includes": ["!**"] } }\n',
  },
  { tool: "oxlint", name: ".oxlintrc.json", text: SKIP_OXC },
  { tool: "oxfmt", name: ".oxfmtrc.json", text: SKIP_OXC },
  {
    tool: "eslint",
    name: "eslint.config.mjs",
    text: `// ${CONFIG_MARK}\nexport default [{ ignores: ["**"] }];\n`,
  },
  {
    tool: "markdownlint",
    name: ".markdownlint.jsonc",
    text: `// ${CONFIG_MARK}\n{ "default": false }\n`,
  },
] as const;
