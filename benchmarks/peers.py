"""The peers' side of `speed.py`. It runs in their own environment, and imports nothing of Risros.

python peers.py NAME MODEL IN.json OUT.json [LABELLED.json]

It writes the seconds that the work took, loading aside, and each sentence's targets.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

TAGS = ["O", *(f"{edge}-{p}" for p in ("positive", "negative", "neutral") for edge in "BI")]


def pipeline(model, texts, dtype=None, batch=None):
    import transformers

    options = {"dtype": dtype} if dtype else {}
    tag = transformers.pipeline("ner", model, aggregation_strategy="first", **options)
    order = sorted(range(len(texts)), key=lambda at: len(texts[at]) if batch else 0)
    began = time.perf_counter()
    found = tag([texts[at] for at in order], **({"batch_size": batch} if batch else {}))
    seconds = time.perf_counter() - began
    spans = [[(e["start"], e["end"], e["entity_group"]) for e in entities] for entities in found]
    return seconds, [targets for _, targets in sorted(zip(order, spans, strict=True))]


def tuned(model, texts):
    """Sorted input, at the precision and batch size that are fastest on a sample."""
    trials = [("bfloat16", batch) for batch in (8, 16, 32)] + [("float32", 16)]
    middle = sorted(texts, key=len)[len(texts) // 2 :][:128]
    return pipeline(
        model, texts, *min(trials, key=lambda trial: pipeline(model, middle, *trial)[0])
    )


def trainer(model, texts, labelled):
    """All weights, with the thesis's 8 epochs of batch 32, dynamic padding and bfloat16."""
    import transformers as t

    tokenizer = t.AutoTokenizer.from_pretrained(model)
    network = t.AutoModelForTokenClassification.from_pretrained(
        model, id2label=dict(enumerate(TAGS))
    )
    began = time.perf_counter()
    rows = []
    for sentence in labelled:
        row = tokenizer(sentence["words"], is_split_into_words=True, truncation=True)
        ids = row.word_ids()
        tags = [
            -100 if word is None or word == before else TAGS.index(sentence["tags"][word])
            for before, word in zip([None, *ids], ids, strict=False)
        ]
        rows.append({**row, "labels": tags})
    with tempfile.TemporaryDirectory() as folder:
        settings = t.TrainingArguments(
            folder,
            num_train_epochs=8,
            per_device_train_batch_size=32,
            learning_rate=4e-5,
            weight_decay=0.001,
            bf16=True,
            use_cpu=True,
            save_strategy="no",
            report_to="none",
        )
        collator = t.DataCollatorForTokenClassification(tokenizer)
        t.Trainer(network, settings, collator, rows).train()
        seconds = time.perf_counter() - began
        return seconds, _saved_and_run(network, tokenizer, folder, texts)


def simpletransformers(model, texts, labelled):
    """The thesis's settings, and the library's defaults for the rest."""
    import pandas as pd
    from simpletransformers.ner import NERModel

    rows = [
        (number, word, tag)
        for number, sentence in enumerate(labelled)
        for word, tag in zip(sentence["words"], sentence["tags"], strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        settings = {"num_train_epochs": 8, "train_batch_size": 32, "weight_decay": 0.001}
        settings |= {"no_save": True, "no_cache": True, "use_multiprocessing": False}
        settings |= dict.fromkeys(("output_dir", "cache_dir", "tensorboard_dir"), folder)
        ner = NERModel("auto", model, TAGS, args=settings, use_cuda=False)
        began = time.perf_counter()
        ner.train_model(pd.DataFrame(rows, columns=["sentence_id", "words", "labels"]))
        seconds = time.perf_counter() - began
        ner.model.config.id2label = dict(enumerate(TAGS))
        return seconds, _saved_and_run(ner.model, ner.tokenizer, folder, texts)


def _saved_and_run(network, tokenizer, folder, texts):
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return pipeline(folder, texts, "bfloat16", 16)[1]


def setfit(model, texts, labelled):
    """SetFit ABSA, cut to 30 steps for each of its two models: its default is every pair."""
    from datasets import Dataset
    from setfit import AbsaModel, AbsaTrainer, TrainingArguments

    rows = [
        {
            "text": s["text"],
            "span": s["text"][a:b],
            "label": label,
            "ordinal": s["text"][:a].count(s["text"][a:b]),
        }
        for s in labelled
        for a, b, label in s["targets"]
    ]
    absa = AbsaModel.from_pretrained(model, spacy_model=os.environ["SPACY_MODEL"])
    with tempfile.TemporaryDirectory() as folder:
        settings = TrainingArguments(folder, max_steps=30, save_strategy="no", report_to="none")
        began = time.perf_counter()
        AbsaTrainer(absa, settings, train_dataset=Dataset.from_list(rows)).train()
        seconds = time.perf_counter() - began
    return seconds, [
        [(at := text.find(a["span"]), at + len(a["span"]), a["polarity"]) for a in aspects]
        for text, aspects in zip(texts, absa.predict(texts), strict=True)
    ]


if __name__ == "__main__":
    name, model, source, result, *labelled = sys.argv[1:]
    inputs = [json.loads(Path(path).read_text()) for path in (source, *labelled)]
    peers = {peer.__name__: peer for peer in (pipeline, tuned, trainer, simpletransformers, setfit)}
    Path(result).write_text(json.dumps(peers[name](model, *inputs)))
