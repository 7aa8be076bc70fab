import { hazardKind } from "../../../formats/hazards/schema.ts";

export default hazardKind("Shell commands that an agent may save as advice only with the user's consent");
