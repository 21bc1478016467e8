// Files on their way in and out.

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

export function download({ name, text }: NamedText): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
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
