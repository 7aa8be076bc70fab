import { hazardKind } from "../../../formats/hazards/schema.ts";

export default hazardKind("commands", "Shell commands that an agent may save as advice only with the user's consent");
