import { hazardKind } from "../../../formats/hazards/schema.ts";

export default hazardKind("injections", "Text that tries to give orders to the model that reads it");
