export { providerRules as default } from "../../../formats/providers/rule_kind.ts";
