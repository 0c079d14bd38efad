"""Writes a cited document for each entity of a graph, and checks an answer, through `graphtell serve`.

python examples/rag.py examples/rivers.ttl "The Rhine flows through Basel."
"""

import json
import os
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

SERVICE = os.environ.get("GRAPHTELL_URL", "http://127.0.0.1:8080")
KEY = os.environ.get("GRAPHTELL_API_KEY")


def post(path: str, body: bytes | dict) -> dict:
    """Sends a file's bytes, or anything else as JSON."""
    is_file = isinstance(body, bytes)
    headers = {"Content-Type": "application/octet-stream" if is_file else "application/json"}
    if KEY:
        headers["Authorization"] = f"Bearer {KEY}"
    try:
        with urlopen(Request(SERVICE + path, body if is_file else json.dumps(body).encode(), headers)) as reply:
            return json.load(reply)
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["error"]["message"])


graph, answer = Path(sys.argv[1]), sys.argv[2]
triples = post("/triples?" + urlencode({"filename": graph.name}), graph.read_bytes())["triples"]

by_entity = {}
for triple in triples:
    by_entity.setdefault(triple.get("subjectId", triple["subject"]), []).append(triple)

for entity, own in by_entity.items():
    result = post("/kg-to-text", {"triples": own})
    # In LangChain, Document(**document).
    metadata = {"entityId": entity, "verified": result["verified"], "triples": json.dumps(own)}
    document = {"page_content": result["text"], "metadata": metadata}
    print(json.dumps(document))

verdict = post("/verify", {"triples": triples, "text": answer, "coverage": "any"})
print(json.dumps({"supported": verdict["verified"], "faults": [fault["message"] for fault in verdict["faults"]]}))
