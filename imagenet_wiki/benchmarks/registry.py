"""The list of every built-in model and encoder. A new one is registered here.

An entry such as "linear:RIDGE" names a module and an object in it. Nothing is imported until it is
used, so `--help` can list the models without loading torch.
"""

# For each value of `--model`, its `Model` object in models/.
MODELS = {
    "simple": "simple:SIMPLE",
    "cada-vae": "cada_vae:CADA_VAE",
    "grounded": "grounded:GROUNDED",
    "eszsl": "linear:ESZSL",
    "conse": "conse:CONSE",
    "ridge": "linear:RIDGE",
    "devise": "bilinear:DEVISE",
    "ale": "bilinear:ALE",
    "sje": "bilinear:SJE",
    "latem": "bilinear:LATEM",
    "sae": "sae:SAE",
    "sync": "sync:SYNC",
    "cmt": "cmt:CMT",
    "clip": "clip:CLIP",
}

# The `Encoder` objects in encoders/. The first one that accepts a value of `--encoder` handles it.
# The last one accepts every value.
ENCODERS = (
    "tfidf:TFIDF",
    "class_vectors:CLASS_VECTORS",
    "class_vectors:ATTRIBUTES",
    "class_vectors:NAME_VECTORS",
    "word_vectors:WORD_VECTORS",
    "transformer:TRANSFORMER",
)
