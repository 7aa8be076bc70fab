import * as z from "zod";
import { FORMATS } from "../../change/caller.ts";

export const formatField = z.enum(FORMATS).optional();
