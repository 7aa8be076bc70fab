import { isMapping } from "../../base/json.ts";
import {
  faultInHiddenList,
  HIDDEN_SECTION,
  type HiddenList,
  isEmptyList,
  joinLists,
  readHiddenList,
} from "../config/hidden_list.ts";
import { sameValue } from "./note.ts";

function sectionOf(settings: unknown): unknown {
  return isMapping(settings) ? settings[HIDDEN_SECTION] : undefined;
}

function validList(section: unknown): HiddenList | undefined {
  const settings = { [HIDDEN_SECTION]: section };
  return faultInHiddenList(settings) ? undefined : readHiddenList(settings);
}

/**
 * The `hidden` section for a merge of these settings. When both sides changed it, both keep all their entries: hiding a
 * note again is the smaller harm. A list that is not valid stays, since it hides everything.
 */
export function mergeHiddenSection(base: unknown, ours: unknown, theirs: unknown): unknown {
  const [baseSection, ourSection, theirSection] = [base, ours, theirs].map(sectionOf);
  if (sameValue(ourSection, baseSection)) return theirSection;
  if (sameValue(theirSection, baseSection)) return ourSection;
  const ourList = validList(ourSection);
  const theirList = validList(theirSection);
  if (!ourList) return ourSection;
  if (!theirList) return theirSection;
  const joined = joinLists(ourList, theirList);
  return isEmptyList(joined) ? undefined : joined;
}
