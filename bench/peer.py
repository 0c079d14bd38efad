"""CTranslate2, for bench/speed.ts. Each line in is `{sources, batch}`; each line out is `{milliseconds, tokens}`.

Usage: python bench/peer.py MODEL WORKERS THREADS-EACH
"""

import json
import sys
import time
from typing import Any

# It runs without PyTorch, which would count against its memory and its start.
absent: Any = None
sys.modules["torch"] = sys.modules["transformers"] = absent

from ctranslate2 import Translator  # noqa: E402
from tokenizers import Tokenizer  # noqa: E402

folder, workers, threads = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
translator = Translator(folder, device="cpu", compute_type="int8", inter_threads=workers, intra_threads=threads)
tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
# With the adapter's marks ruled out, it writes the text and nothing else.
MARKS = [["▁["], ["["]]

for line in sys.stdin:
    job = json.loads(line)
    started = time.perf_counter()
    sources = [tokenizer.encode(source).tokens for source in job["sources"]]
    results = translator.translate_batch(
        sources, max_batch_size=job["batch"], beam_size=1, max_decoding_length=160, suppress_sequences=MARKS
    )
    written = [[tokenizer.token_to_id(token) for token in result.hypotheses[0]] for result in results]
    tokenizer.decode_batch(written)
    milliseconds = 1000 * (time.perf_counter() - started)
    print(json.dumps({"milliseconds": milliseconds, "tokens": sum(len(ids) + 1 for ids in written)}), flush=True)
