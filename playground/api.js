const keyForm = document.querySelector("#key-form");
const keyField = document.querySelector("#key");
let key = "";
let keyGiven;

/** Settles when the visitor has typed a key. */
function askForKey() {
  keyForm.querySelector("label").textContent = key ? "That key was refused. Try another" : "This service needs its key";
  keyForm.hidden = false;
  keyField.focus();
  return (keyGiven ??= new Promise((resolve) => {
    keyForm.onsubmit = (event) => {
      event.preventDefault();
      key = keyField.value.trim();
      keyGiven = undefined;
      keyForm.reset();
      keyForm.hidden = true;
      resolve();
    };
  }));
}

const unreachable = () => new Error("The service did not answer. Check that it is running, and try again.");

const failure = ({ message, code, details }) => Object.assign(new Error(message), { code, details });

/** Throws the service's own error. After a 401 it waits for a key, and tries again. */
async function send(path, request) {
  const headers = { ...request.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const response = await fetch(path, { ...request, headers }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  const reply = await response.json().catch(() => null);
  if (response.status !== 401) throw failure(reply?.error ?? { message: `The service answered ${response.status}.` });
  await askForKey();
  return send(path, request);
}

export const get = (path) => send(path, {});

export const post = (path, type, body, signal) =>
  send(path, { method: "POST", headers: { "Content-Type": type }, body, signal });

export const postJson = (path, request, signal) => post(path, "application/json", JSON.stringify(request), signal);

/** Passes on each sentence as it arrives, and gives the whole result. EventSource cannot POST. */
export async function stream(path, request, signal, onSentence) {
  const response = await postJson(path, { ...request, stream: true }, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = ""; ;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    signal.throwIfAborted();
    if (done) throw new Error("The connection was lost before the text was finished. Try again.");
    const blocks = (unread + value).split("\n\n");
    unread = blocks.pop();
    for (const block of blocks) {
      // Not `.`, which stops at the line separators that JSON leaves as they are.
      const [event, data] = [/^event: ?(\w+)/, /\ndata: ?([^\n]*)/].map((field) => field.exec(block)?.[1]);
      if (event === "sentence") onSentence(JSON.parse(data));
      if (event === "done") return JSON.parse(data);
      if (event === "error") throw failure(JSON.parse(data).error);
    }
  }
}
