// The JSON Schemas that Pi publishes. The build bundles them.
import settingsSchema from "../../node_modules/@earendil-works/pi-coding-agent/schemas/settings.schema.json" with {
  type: "json",
};
import themeSchema from "../../node_modules/@earendil-works/pi-coding-agent/schemas/theme.schema.json" with {
  type: "json",
};

export { settingsSchema, themeSchema };
