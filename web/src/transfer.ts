// Files on their way in and out.

import { strToU8, zipSync } from "fflate";
import type { NamedText } from "./protocol";

/** The engine's largest limit, that of a certificate. A larger file is not even read. */
const MOST_BYTES = 32 << 20;

export async function readText(file: File): Promise<NamedText> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is past the limit of ${MOST_BYTES} bytes.`);
  const bytes = await file.arrayBuffer();
  try {
    return { name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw new Error(`${file.name} must be text, saved as UTF-8.`);
  }
}

export function download(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Under the names that the program gives them, and in an archive if there are several. */
export function downloadCertificates(stem: string, certificates: [string, ...string[]]): void {
  const name = (place: number): string => (place === 0 ? `${stem}.json` : `${stem}.part-${place + 1}.json`);
  if (certificates.length === 1) {
    download(name(0), certificates[0]);
  } else {
    const entries = certificates.map((text, place) => [name(place), strToU8(text)]);
    download(`${stem}-certificates.zip`, new Uint8Array(zipSync(Object.fromEntries(entries))));
  }
}

/** Takes files dropped anywhere, before the editor can paste them into the text. */
export function onDrop(take: (files: File[]) => void): void {
  const listen = (type: "dragover" | "dragleave" | "drop"): void =>
    addEventListener(
      type,
      (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        document.body.classList.toggle("dropping", type === "dragover");
        if (type === "drop") take([...event.dataTransfer.files]);
      },
      { capture: true },
    );
  listen("dragover");
  listen("dragleave");
  listen("drop");
}
