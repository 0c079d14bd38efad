import { element } from "./dom.js";

export function onChosen(button, chooser, open) {
  button.onclick = () => chooser.click();
  chooser.onchange = () => {
    if (chooser.files[0]) open(chooser.files[0]);
    chooser.value = "";
  };
}

/** Tells of the files that are dropped anywhere on the page, and marks the panel while they hover. */
export function onDropped(panel, take) {
  const hasFiles = ({ dataTransfer }) => dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event) || panel.hidden) return;
    event.preventDefault();
    panel.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => panel.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    panel.classList.remove("dropping");
    take([...event.dataTransfer.files]);
  });
}

/** A file as plain data, which can be kept through a reload. */
export const packed = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: reader.result.split(";base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be opened. Choose a file that you may read.`));
    reader.readAsDataURL(file);
  });

export const bytesOf = ({ base64 }) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export const downloadJson = (name, value) => download(name, `${JSON.stringify(value, null, 2)}\n`);
