export interface ResolvedModel {
  /** A GGUF file. */
  path: string;
  name: string;
  /** As GGUF names it. Any but "t5" is a decoder. */
  architecture: string;
  revision: string | null;
  /** Says which adapters fit. It is the same for every quantisation, and with a LoRA merged in. */
  fingerprint: string;
  /** It has the fingerprint of a shipped adapter's base, and other weights. No adapter is then applied unasked. */
  isAltered?: boolean;
  /** Tells one file's weights from another's. Of the content if we converted or fetched it, otherwise of its size and time. */
  sha256: string;
  license: string | null;
}

/** A converted or fetched model in the cache, whose hash is right. */
export interface CachedModel extends Pick<ResolvedModel, "name" | "revision" | "architecture" | "path"> {
  bytes: number;
}
