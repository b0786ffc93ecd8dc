import { agentFolder } from "../../pi/locate.ts";
import {
  type PersonalSettings,
  readSettings,
  stackSettings,
} from "../../runtime/shared/settings-format.ts";
import { asPiReads, textOrNone } from "../../shared/input/text.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";

export function readPersonal(root: string): PersonalSettings {
  return stackSettings(root, agentFolder(), (file, label) =>
    readSettings(asPiReads(textOrNone(file)), label, yamlValue),
  );
}
