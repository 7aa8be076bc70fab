// Tells pictures, sound, film and fonts from text. Among their compressed bytes, a loose rule finds only noise.
import { isMarkdown } from "../notes/mod.ts";

/** Matched against a file's first bytes, each read as one character. */
const SIGNATURES = [
  // PNG, JPEG, JPEG XL, GIF, TIFF and cameras' raw files, Photoshop, icons
  /^(?:\x89PNG|\xff\xd8\xff|\xff\x0a|\0\0\0\x0cJXL |GIF8[79]a|II\*\0|MM\0\*|8BPS|\0\0\x01\0|icns)/,
  // WebP, WAV, AVI and AIFF
  /^(?:RIFF.{4}(?:WEBP|WAVE|AVI )|FORM.{4}AIF[FC])/s,
  // MP4, M4A, QuickTime, HEIC and AVIF
  /^.{4}(?:ftyp|moov|mdat)/s,
  // Ogg, FLAC, MIDI, Core Audio, AMR, MP3 with a tag, and bare MP3 or AAC frames
  /^(?:OggS|fLaC|MThd|caff|#!AMR|ID3[\x02-\x04]|\xff[\xe2\xe3\xf0-\xf3\xf8-\xfb])/,
  // Matroska and WebM, MPEG, Flash and Windows Media
  /^(?:\x1a\x45\xdf\xa3|\0\0\x01[\xb3\xba]|FLV\x01|\x30\x26\xb2\x75)/,
  // Fonts and PDF
  /^(?:wOF[F2]|OTTO|ttcf|\0\x01\0\0\0|%PDF-)/,
];
const SIGNATURE_BYTES = 12;
const SNIFFED_BYTES = 8_000;

/** Text may begin with `GIF89a` too, so the bytes that follow must not be text. A note is never media. */
export function isMedia(start: Uint8Array, path = ""): boolean {
  const signature = String.fromCharCode(...start.subarray(0, SIGNATURE_BYTES));
  if (isMarkdown(path) || !SIGNATURES.some((pattern) => pattern.test(signature))) return false;
  const sniffed = new TextDecoder().decode(start.subarray(0, SNIFFED_BYTES), { stream: true });
  return /[\0\ufffd]/.test(sniffed);
}
