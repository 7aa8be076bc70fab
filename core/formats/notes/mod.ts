/** Reading and editing Markdown notes. Everything here is pure: text in, text or data out. */
export * from "./types.ts";
export { proseOf } from "./_body.ts";
export { isAmbiguousDay, MONTH_NAMES, parseDay, today, validityOn } from "./_days.ts";
export { appendBlock, editSection, replaceBody } from "./_edit_body.ts";
export { composeNote, editFrontmatter } from "./_edit_frontmatter.ts";
export { splitFrontmatter, startsWithFrontmatter } from "./_frontmatter.ts";
export { wikilinkTarget } from "./_wikilink.ts";
export { linkKey, normalized, relativePath } from "./_link_keys.ts";
export { baseName, conflictOf, foldName, isMarkdown, portabilityProblem, WINDOWS_DEVICE } from "./names.ts";
export { decodeNote, parseNote } from "./_parse.ts";
export { patchText } from "./_patch.ts";
export { propertyOf, stringsOf } from "./_properties.ts";
export { keysLeadingTo, LinkResolver, resolutionKey, resolveLink } from "./_resolve.ts";
export { linkTargetFor, retargetLinks } from "./_retarget.ts";
export { anchorMatcher, findSection, hasAnchor } from "./_sections.ts";
export { lineCounter } from "./_text.ts";
