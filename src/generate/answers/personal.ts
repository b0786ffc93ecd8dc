// The personal settings, read as the runtime reads them in Pi.
import path from "node:path";
import { agentFolder } from "../../pi/locate.ts";
import {
  AGENT_SETTINGS,
  LOCAL_SETTINGS,
  type PersonalSettings,
  readSettings,
  stackSettings,
} from "../../runtime/shared/settings-format.ts";
import { asPiReads, textOrNone } from "../../shared/input/text.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";

export function readPersonal(root: string): PersonalSettings {
  const read = (file: string, label = file) =>
    readSettings(asPiReads(textOrNone(file)), label, yamlValue);
  return stackSettings(
    read(path.join(root, LOCAL_SETTINGS), LOCAL_SETTINGS),
    read(path.join(agentFolder(), AGENT_SETTINGS)),
  );
}
