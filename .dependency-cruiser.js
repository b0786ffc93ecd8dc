// The layers of src/, as docs/architecture.md has them. A folder imports only from itself and those after it.
const LAYERS = ["cli", "audit", "generate", "pi", "runtime", "guard", "shared"];

const rule = (name, from, to) => ({ name, severity: "error", from, to });

export default {
  forbidden: [
    ...LAYERS.slice(1).map((layer, index) =>
      rule(
        "imports-from-a-layer-above",
        { path: `^src/${layer}/` },
        { path: `^src/(${LAYERS.slice(0, index + 1).join("|")})/` },
      ),
    ),
    rule("outside-the-layers", { path: `^src/(?!(${LAYERS.join("|")})/)` }, {}),
    rule("knows-an-agent", { path: "^src/(guard|shared)/" }, { path: "@earendil-works|typebox" }),
    rule(
      "reads-before-the-inventory",
      { path: "^src/audit/inventory/" },
      { path: "^src/audit/(read|warn|probe|live)/" },
    ),
  ],
  options: { doNotFollow: { path: "node_modules" }, parser: "swc" },
};
