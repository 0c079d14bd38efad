import koffi from "koffi";
import { LIMITS } from "../../core/schemas.js";
import { spelt } from "../../core/spelling.js";
import type { Pointer } from "../ggml/api.js";
import type { Device } from "../ggml/device.js";
import { useGguf } from "../ggml/gguf-reader.js";
import { loadWithLlamaCpp } from "../ggml/vocabulary.js";
import { bindLlama, type LlamaApi } from "./api.js";
import { Tokenizer } from "./tokenizer.js";

/** The attention cache grows by so many tokens. It holds the prompt once, and then each candidate's own tokens. */
const CELLS = 1024;
/** The most tokens in one step. */
export const BLOCK = 16;
/** Sequence 0 holds the prompt, and each of the others a branch from it. */
const SEQUENCES = 1 + LIMITS.beams;
const TO_THE_END = -1;

/** A search yields before each step, which is when it can be paused or stopped. */
export type Steps<T> = Generator<void, T, void>;

export interface Row {
  token: number;
  position: number;
  sequence: number;
}

interface State {
  context: Pointer;
  memory: Pointer;
  cells: number;
}

/**
 * A decoder on one device. It calls the llama.cpp that node-llama-cpp ships, whose own classes give each sequence a
 * separate cache and so would evaluate the prompt once for every candidate.
 */
export class Network {
  readonly tokenizer: Tokenizer;
  /** The most tokens in a text, with what is yet to be written. */
  readonly window: number;
  private readonly api: LlamaApi;
  private readonly model: Pointer;
  private state: State;
  /** A batch names each row's sequence by a pointer into this list of them all. */
  private readonly sequenceIds = koffi.alloc("int", SEQUENCES) as Pointer;
  private adapter: Pointer | null = null;
  /** What sequence 0 holds. */
  private cached: number[] = [];
  private branches = 0;

  constructor(
    private readonly device: Device,
    path: string,
  ) {
    const { libraries } = device;
    const api = (this.api = bindLlama(libraries.llama));
    const advice =
      "Give a decoder model's GGUF that llama.cpp runs. If it is in the cache, delete it to fetch it again.";
    [this.model, this.state] = useGguf(device, path, "model_unavailable", advice, (file) => {
      const architecture = file.value("general.architecture");
      const refusal = new Error(`its architecture is ${architecture}, not a decoder's`);
      if (architecture === "t5") throw refusal;
      const model = loadWithLlamaCpp(libraries, path, { gpu: device.isCpu ? undefined : device.handle });
      if (api.model_has_encoder(model) || api.model_is_diffusion(model)) throw refusal;
      return [model, this.start(model, CELLS)];
    });
    this.window = api.model_n_ctx_train(this.model) || CELLS;
    this.tokenizer = new Tokenizer(libraries, this.model);
    koffi.encode(this.sequenceIds, "int", [...Array(SEQUENCES).keys()], SEQUENCES);
  }

  /**
   * Makes room for a text of so many tokens, and as many again for its branches. Gives the cells that the call may
   * use, which do not depend on what ran before.
   */
  reserve(tokens: number): number {
    const cells = CELLS * Math.max(1, Math.ceil((2 * tokens) / CELLS));
    if (cells <= this.state.cells) return cells;
    // The old one goes last, so that a refusal spoils nothing.
    const grown = this.start(this.model, cells);
    this.api.free(this.state.context);
    const { adapter } = this;
    [this.state, this.adapter, this.cached] = [grown, null, []];
    this.useLora(adapter);
    return cells;
  }

  private start(model: Pointer, cells: number): State {
    const { api, device } = this;
    const { result: context, log } = device.libraries.withLog(() =>
      api.init_from_model(model, {
        ...api.context_default_params(),
        n_ctx: cells,
        n_batch: BLOCK,
        n_ubatch: BLOCK,
        n_seq_max: SEQUENCES,
        n_threads: device.threads,
        n_threads_batch: device.threads,
        flash_attn_type: 0, // Off: on the CPU it adds up in half precision.
        kv_unified: true,
      }),
    );
    if (!context) throw new Error(`it did not start with room for ${cells} tokens (${log})`);
    const memory = api.get_memory(context);
    if (!memory) throw new Error("it embeds text, and cannot write");
    if (device.pool) api.attach_threadpool(context, device.pool, device.pool);
    return { context, memory, cells };
  }

  loadLora(path: string): Pointer {
    return useGguf(this.device, path, "invalid_adapter", "Give an adapter that was trained on this base model.", () => {
      const { result, log } = this.device.libraries.withLog(() => this.api.adapter_lora_init(this.model, path));
      if (!result) throw new Error(`it is not a LoRA that fits (${log})`);
      return result;
    });
  }

  useLora(adapter: Pointer | null): void {
    if (adapter === this.adapter) return;
    this.api.set_adapters_lora(
      this.state.context,
      BigUint64Array.of(adapter ?? 0n),
      adapter ? 1 : 0,
      Float32Array.of(1),
    );
    this.adapter = adapter;
    this.cached = [];
  }

  /**
   * Evaluates a prompt and gives the logits after it. Rounding depends on which tokens share a step, so steps are
   * always the same aligned blocks and only whole ones are reused: the result never depends on what was cached.
   */
  *prompt(tokens: readonly number[]): Steps<Float32Array> {
    let shared = 0;
    while (shared + 1 < tokens.length && this.cached[shared] === tokens[shared]) shared++;
    this.cached.length = shared - (shared % BLOCK);
    this.api.memory_seq_keep(this.state.memory, 0);
    // A recurrent model cannot go back, so it reads the prompt from its start.
    if (!this.api.memory_seq_rm(this.state.memory, 0, this.cached.length, TO_THE_END)) {
      this.api.memory_clear(this.state.memory, true);
      this.cached = [];
    }
    for (;;) {
      yield;
      const start = this.cached.length;
      const block = tokens.slice(start, start + BLOCK);
      const isLast = start + block.length === tokens.length;
      const rows = block.map((token, i) => ({ token, position: start + i, sequence: 0 }));
      const [logits] = this.decode(rows, isLast ? 1 : 0);
      this.cached.push(...block);
      if (logits) return logits.slice();
    }
  }

  /** Drops any earlier branches, and gives a sequence that goes on from the prompt. */
  branch(): number {
    this.api.memory_seq_keep(this.state.memory, 0);
    this.branches = 0;
    return this.fork(0);
  }

  /** Gives a further sequence that goes on from this one. Nothing is copied. */
  fork(from: number): number {
    this.api.memory_seq_cp(this.state.memory, from, ++this.branches, 0, TO_THE_END);
    return this.branches;
  }

  /** One step. Gives the logits after each of the last `outputs` rows, valid until the next step. */
  decode(rows: readonly Row[], outputs = rows.length): Float32Array[] {
    const first = rows.length - outputs;
    const status = this.api.decode(this.state.context, {
      n_tokens: rows.length,
      token: Int32Array.from(rows, ({ token }) => token),
      embd: null,
      pos: Int32Array.from(rows, ({ position }) => position),
      n_seq_id: new Int32Array(rows.length).fill(1),
      seq_id: BigUint64Array.from(rows, ({ sequence }) => this.sequenceIds + BigInt(sequence * koffi.sizeof("int"))),
      logits: Int8Array.from(rows, (_, row) => Number(row >= first)),
    });
    if (status !== 0) throw new Error(`llama.cpp gave status ${status} on ${this.device.report.device}.`);
    const bytes = this.tokenizer.size * Float32Array.BYTES_PER_ELEMENT;
    return Array.from({ length: outputs }, (_, i) => {
      const logits = new Float32Array(koffi.view(this.api.get_logits_ith(this.state.context, first + i), bytes));
      // Some architectures rule tokens out with minus infinity.
      if (!(logits[0]! < Infinity))
        throw new Error(`its output is ${logits[0]}. Check the weights, or try ${spelt({ gpu: "off" })}.`);
      return logits;
    });
  }
}
