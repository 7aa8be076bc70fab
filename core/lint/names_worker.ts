import { answerCalls } from "../thread.ts";
import { namesInProse } from "./_names_in_prose.ts";

answerCalls(namesInProse);
