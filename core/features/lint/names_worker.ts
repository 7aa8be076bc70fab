// The script of lint's second thread, which searches a large folder for names.
import { answerCalls } from "../../base/thread.ts";
import { namesInProse } from "./_names_in_prose.ts";

answerCalls(namesInProse);
